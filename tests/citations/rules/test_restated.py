"""True claims that say a source's figures in another form, each set beside false ones that look like them."""

import pytest

from fsr_core.citations.rules import check_text


def table(lead, header, *rows):
    return "\n".join([lead, "", f"|{header}|", "| --- " * (header.count("|") + 1) + "|", *(f"|{row}|" for row in rows)])


CASES = {
    "share_of_a_total_in_the_column_named": (
        table(
            "Exports by market (€m)",
            "Market|Exports 2022|Exports 2023|Staff",
            "Asia|200|330|40",
            "Europe|500|550|45",
            "Africa|100|220|15",
            "All markets|800|1,100|100",
        ),
        ["Asia took 30% of exports in 2023.", "Europe took half of exports in 2023.", "Africa has 15% of staff."],
        [
            "Asia took 40% of exports in 2023.",
            "Asia took 25% of exports in 2023.",
            "Asia took 61% of exports.",
            "Africa has 20% of staff.",
            "Asia took 60% of exports in 2023.",
        ],
    ),
    "share_in_a_quarter": (
        table(
            "Output (tonnes)",
            "Plant|Q1 2024|Q2 2024",
            "Alder|300|450",
            "Birch|700|450",
            "Cedar|200|600",
            "Total|1,200|1,500",
        ),
        ["Alder made 30% of output in Q2 2024.", "Alder made a quarter of output in the first quarter of 2024."],
        [
            "Alder made 25% of output in Q2 2024.",
            "Alder made 67% of output in Q2 2024.",
            "Cedar made 40% of output in Q1 2024.",
        ],
    ),
    "share_of_a_total_column": (
        table("Pupils", "School|Boys|Girls|Total", "Oak|240|360|600", "Elm|330|170|500"),
        ["Girls are 60% of pupils at Oak.", "Boys make up two-thirds of Elm's pupils."],
        ["Girls are 40% of pupils at Oak.", "Girls are 68% of pupils at Oak."],
    ),
    "thousands_of_things": (
        table("Population\n\nThousands of residents", "District|2010|2020", "Centre|52.4|61.0", "North|30.1|28.7"),
        ["Centre had 61,000 residents in 2020.", "Centre gained 8,600 residents."],
        ["Centre had 61 million residents in 2020."],
    ),
    "thousands_in_prose_are_no_scale": (
        table("Thousands of people marched in the rain.", "City|Arrests", "Ayr|52", "Bute|30"),
        ["Ayr had 52 arrests."],
        ["Ayr had 52,000 arrests."],
    ),
    "per_share_names_no_column": (
        table(
            "(in millions, except per share amounts in dollars)",
            "|Treasury shares|Retained earnings",
            "Opening|$410|$2,300",
            "Closing|$455|$2,650",
        ),
        ["Treasury shares closed at $455 million."],
        [],
    ),
    "scale_and_percent_by_column": (
        table("Sales in € million, growth in %", "Region|2022|2023|Growth", "East|400|440|10.0", "West|250|240|-4.0"),
        ["East sold €440 million in 2023.", "East grew 10%."],
        ["East sold €440 billion in 2023.", "East sold €10 million."],
    ),
    "share_of_a_total_row": (
        table(
            "Library loans\n\nThousands of items",
            "Branch|2021|2022",
            "Harbour|120|180",
            "Hillside|200|150",
            "Market|80|270",
            "Total|400|600",
        ),
        [
            "Harbour made 30% of loans in 2022.",
            "Market accounted for 45% of all loans in 2022.",
            "Hillside made half of the loans in 2021.",
            "A quarter of the loans in 2022 were made at Hillside.",
        ],
        [
            "Market made 20% of loans in 2022.",
            "Harbour made 45% of loans in 2022.",
            "Hillside made half of the loans in 2022.",
            "Market made more than half of loans in 2022.",
            "Market made 68% of loans in 2022.",
            "Market's share fell to 45% in 2022.",
            "Hillside's share rose to 25% in 2022.",
        ],
    ),
    "margin_within_a_row": (
        table(
            "Divisions, 2023\n\n$m",
            "Division|Revenue|Costs|Operating profit",
            "Pumps|640|544|96",
            "Valves|250|270|(20)",
            "Service|410|328|82",
        ),
        [
            "Pumps had an operating margin of 15%.",
            "Service earned a 20% operating margin in 2023.",
            "Valves had an operating margin of -8%.",
            "Costs were 85% of revenue at Pumps.",
        ],
        [
            "Pumps had an operating margin of 20%.",
            "Pumps had an operating margin of 85%.",
            "Valves had an operating margin of 8%.",
            "Service had an operating margin of 25%.",
            "Pumps had an operating margin of 17.6%.",
        ],
    ),
    "margin_within_a_column": (
        table(
            "(in millions of euros)",
            "|2022|2023",
            "Revenue|800|950",
            "Operating expenses|704|817",
            "Operating profit|96|133",
            "Net profit|56|76",
        ),
        [
            "The operating margin was 14% in 2023.",
            "The net margin was 8% in 2023.",
            "The net profit margin was 7% in 2022.",
            "The operating margin rose to 14% in 2023.",
        ],
        [
            "The operating margin was 12% in 2023.",
            "The operating margin was 86% in 2023.",
            "The operating margin was 8% in 2023.",
            "The net margin was 14% in 2023.",
            "The net profit margin was 12% in 2022.",
            "The gross profit margin was 14% in 2023.",
            "The operating profit margin was 8% in 2023.",
        ],
    ),
    "share_of_another_column": (
        table(
            "Admissions",
            "School|Applicants|Admitted|Enrolled",
            "Law|2,400|600|420",
            "Medicine|5,000|450|400",
            "Arts|1,500|900|510",
        ),
        [
            "Law admitted 25% of its applicants.",
            "Medicine admitted 9% of applicants.",
            "At Law, 70% of those admitted enrolled.",
            "Arts admitted three-fifths of its applicants.",
        ],
        [
            "Law admitted 9% of its applicants.",
            "Law admitted 17.5% of its applicants.",
            "Law admitted 70% of its applicants.",
            "Arts admitted a third of its applicants.",
            "Medicine admitted 8% of applicants.",
        ],
    ),
    "row_in_a_compound_word": (
        table(
            "Verbrauch der Gemeinde\n\nAngaben in Mio. kWh",
            "Träger|2022|2023",
            "Strom|250,0|265,0",
            "Gas|410,0|369,0",
            "Holz|40,0|47,2",
            "Zusammen|700,0|681,2",
        ),
        [
            "Der Stromverbrauch stieg 2023 um 6 Prozent.",
            "Der Gasverbrauch sank 2023 um 10 Prozent.",
            "Der Holzverbrauch stieg um 7,2 Mio. kWh.",
            "Der Anteil von Gas lag 2023 bei 54 Prozent.",
        ],
        [
            "Der Stromverbrauch stieg 2023 um 18 Prozent.",
            "Der Gasverbrauch stieg 2023 um 10 Prozent.",
            "Der Holzverbrauch stieg 2023 um 6 Prozent.",
            "Der Anteil von Strom lag 2023 bei 54 Prozent.",
        ],
    ),
    "scale_line_in_dutch": (
        table(
            "Aantal reizigers per vervoermiddel\n\nMiljoenen reizigers",
            "Soort|2022|2023",
            "Trein|52,0|58,5",
            "Tram|20,0|19,0",
            "Veer|4,0|4,6",
        ),
        [
            "Het aantal treinreizigers steeg met 6,5 miljoen.",
            "Het aantal tramreizigers daalde in 2023 met 5 procent.",
            "Trams carried 19 million passengers in 2023.",
        ],
        [
            "Het aantal tramreizigers steeg met 6,5 miljoen.",
            "Het aantal treinreizigers steeg met 15 procent.",
            "Trams carried 19,000 passengers in 2023.",
        ],
    ),
    "units_by_column": (
        table(
            "Harvest by farm\n\nArea in hectares, output in tonnes, moisture in %",
            "Farm|Area|Output|Moisture",
            "Ashby|320|2,450|14",
            "Brill|180|1,260|17",
        ),
        [
            "Ashby farms 3.2 square kilometres.",
            "Brill's output was 1.26 million kg.",
            "Moisture at Brill was 17%.",
            "Ashby's output was 2,450 tonnes.",
        ],
        [
            "Ashby's output was 2,450 kg.",
            "Ashby has an area of 320 acres.",
            "Ashby's output was 320 tonnes.",
            "Brill has an area of 17 hectares.",
            "Moisture at Brill was 180%.",
        ],
    ),
    "scale_and_rate_by_column": (
        table(
            "Emploi par région\n\nMilliers de personnes ; salaires en euros par mois",
            "Région|Personnes|Salaire moyen",
            "Nord|1 240,5|2 310",
            "Sud|860,2|2 150",
        ),
        [
            "Le Nord compte 1,24 million de personnes.",
            "Le salaire moyen du Sud est de 2 150 euros par mois.",
            "The average wage in Nord is €2,310 a month.",
        ],
        [
            "Le salaire moyen du Sud est de 2,15 millions d'euros.",
            "Le salaire moyen du Sud est de 2 150 euros par an.",
            "Le Nord compte 1,24 milliard de personnes.",
        ],
    ),
    "row_in_another_language": (
        table(
            "Kennzahlen des Konzerns\n\nin Mio. Euro",
            "Kennzahl|2022|2023",
            "Umsatz|500,0|560,0",
            "Investitionen|80,0|60,0",
        ),
        ["Revenue rose 12% in 2023.", "Investment fell by a quarter in 2023.", "Revenue grew by €60 million."],
        ["Revenue fell 25% in 2023.", "Investment rose 12% in 2023.", "Revenue fell 12% in 2023."],
    ),
    "subtotals": (
        table("(£m)", "Item|2024", "Cash|30", "Stock|70", "Total current assets|100", "Plant|300", "Total assets|400"),
        ["Cash was 7.5% of total assets.", "Plant made up 75% of the total."],
        ["Cash was 30% of total assets.", "Stock made up 75% of the total."],
    ),
    "share_in_chinese": (
        table("单位：亿元", "地区|2022年|2023年", "华东|120|150", "华南|60|70", "西部|20|30", "合计|200|250"),
        ["2023年华东占比60%。", "华南2022年占合计的30%。"],
        ["2023年华南占比30%。", "2023年西部占比60%。"],
    ),
    "one_in_four": (
        "Of the town's 48,000 workers, 12,000 cycle to work and 2,900 walk.",
        ["One in four workers cycles to work.", "A quarter of workers cycle to work."],
        [
            "One in four workers walks.",
            "One in three workers cycles to work.",
            "More than one in three workers cycles.",
            "One in four workers drives to work.",
            "One in four workers does not cycle to work.",
        ],
    ),
    "fraction_of_a_scale": (
        "The mine shipped 243,000 tonnes of ore and earned $760 million.",
        [
            "It shipped about a quarter of a million tonnes of ore.",
            "It earned three-quarters of a billion dollars.",
            "It shipped nearly a quarter of a million tonnes.",
        ],
        [
            "It shipped three-quarters of a million tonnes of ore.",
            "It earned three-quarters of a million dollars.",
            "It shipped more than a quarter of a million tonnes.",
            "It earned three-quarters of a billion euros.",
            "It shipped a quarter of a million kilograms.",
        ],
    ),
    "euro_cents": (
        "Gas cost €46.00/MWh on the exchange.",
        [
            "Gas cost 4.6 euro cents per kWh.",
            "Gas cost 4.6 cents a kilowatt-hour.",
            "Gas kostete 4,6 Cent pro Kilowattstunde.",
        ],
        ["Gas cost 46 euro cents per kWh.", "Gas cost 4.6 US cents per kWh.", "Gas cost 4.6 euros per kWh."],
    ),
    "ore": (
        "Elpriset var i genomsnitt 640 kronor per MWh under året.",
        ["Elpriset var 64 öre per kWh under året."],
        ["Elpriset var 6,4 öre per kWh under året."],
    ),
    "rate_in_italian": (
        "La pompa solleva 1.200 litri d'acqua al minuto dal pozzo della città.",
        ["The pump lifts 20 litres a second.", "The pump lifts 72 cubic metres an hour."],
        ["The pump lifts 1,200 litres a second.", "The pump lifts 1,200 litres per hour."],
    ),
    "units_in_cyrillic": (
        "Завод перерабатывает 480 т сырья в день, а урожайность достигла 35 ц/га.",
        ["The yield reached 3.5 tonnes per hectare.", "The plant processes 20 tonnes an hour."],
        ["The yield reached 35 tonnes per hectare.", "The plant processes 480 tonnes an hour."],
    ),
    "temperature_level": (
        "The kiln runs at 200 °C, and the store is kept at −30 °C.",
        ["The kiln runs at 392 °F.", "The store is kept at −22 °F.", "The kiln runs at about 390 degrees Fahrenheit."],
        [
            "The kiln runs at 360 °F.",
            "The kiln runs at 200 °F.",
            "The store is kept at 22 °F.",
            "The store is kept at 392 °F.",
            "The store is kept at 86 °F.",
        ],
    ),
    "temperature_difference": (
        "The lake is 2.5 °C warmer than in 1950.",
        ["The lake is 4.5 °F warmer than in 1950."],
        ["The lake is 36.5 °F warmer than in 1950.", "The lake is 2.5 °F warmer than in 1950."],
    ),
    "temperature_rise_and_level": (
        "The water temperature rose by 5 °C, to 25 °C.",
        ["The water temperature rose by 9 °F.", "The water temperature rose to 77 °F."],
        [
            "The water temperature rose by 41 °F.",
            "The water temperature fell by 9 °F.",
            "The water temperature rose by 45 °F.",
            "The water temperature rose by 77 °F.",
            "The water temperature rose to 9 °F.",
        ],
    ),
    "fahrenheit_to_celsius": (
        "The fever peaked at 104 °F.",
        ["The fever peaked at 40 °C."],
        ["The fever peaked at 58 °C."],
    ),
    "rest_of_a_percentage": (
        "In the survey, 82% of tenants paid their rent on time, and 64% had a written lease. Rents rose 7%.",
        [
            "18% of tenants did not pay their rent on time.",
            "36% of tenants had no written lease.",
            "18% of tenants failed to pay rent on time.",
        ],
        [
            "18% of tenants paid their rent on time.",
            "36% of tenants did not pay their rent on time.",
            "18% of tenants had no written lease.",
            "93% of rents did not rise.",
            "18% of tenants did not vote.",
        ],
    ),
    "points_between_two_percentages": (
        "Turnout was 27.1% in the north and 15.8% in the south.",
        ["Turnout was 27.1% in the north and 15.8% in the south, a lead of 11.3 percentage points."],
        ["Turnout was 27.1% in the north and 15.8% in the south, a lead of 12.3 percentage points."],
    ),
    "rest_of_a_denied_percentage": (
        "Some 12% of homes have no broadband.",
        ["88% of homes have broadband."],
        ["88% of homes have no broadband.", "88% of homes have a garden."],
    ),
}


@pytest.mark.parametrize(("evidence", "true", "false"), CASES.values(), ids=list(CASES))
def test_only_the_true_claims_pass(evidence, true, false):
    assert [claim for claim in true + false if check_text(claim, evidence).outcome == "pass"] == true
