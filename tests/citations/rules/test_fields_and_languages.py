import pytest

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claims, check_text

TRIAL = "Events were rarer with the drug (hazard ratio, 0.74; 95% CI, 0.65 to 0.85)."
ARMS = "Response was 88.9 vs. 38.9%. Pain differed by −0.05 (−0.11 to 0.02)."
IN_PERCENT = "| | Drug, % | Placebo, % |\n|---|---|---|\n| Rash | 12.5 | 4.1 |"
GERMAN = "Der Umsatz stieg auf 3,4 Milliarden Euro. Die Ausfuhren sind um 2,7 Prozent gesunken."


@pytest.mark.parametrize(
    ("evidence", "true", "false"),
    [
        ("The farm has 1,320 MW.", "Its capacity is 1.32 GW.", "Its capacity is 1.32 MW."),
        ("They took 0.075 mg.", "The dose was 75 µg.", "The dose was 75 mg."),
        ("They took 5 g.", "The dose was 5,000 mg.", "The dose was 5 mg."),
        ("It weighs 3 kilograms.", "Its weight is 3 kg.", "Its weight is 3 tonnes."),
        ("They took 15 mg/kg.", "The dose was 15 mg per kilogram.", "The dose was 15 mg."),
        ("It pumps 2 million barrels per day.", "Output is 2 million b/d.", "Output is 2 million barrels a month."),
        ("There were 7.8 cases per 100,000.", "The rate was 78 per million.", "The rate was 7.8 per 1,000."),
        ("It got ₹11.11 lakh crore.", "The sum was ₹11.11 trillion.", "The sum was ₹11.11 lakh."),
        ("Facturó 4.215 millones de euros.", "Sales were €4.2 billion.", "Sales were €4.2 million."),
        ("売上高は2兆3,400億円だった。", "売上高は2.3兆円。", "売上高は2.3億円。"),
        ("They were given 40.000 IU.", "The dose was 40,000 IU.", "The dose was 40 IU."),
        ("They were given 2000 IU/day.", "The dose was 2,000 IU a day.", "The dose was 2,000 IU a week."),
        ("The mean was 18·7 days.", "It took 18.7 days.", "It took 187 days."),
        ("The fee is €500.", "It costs 500 euros.", "It costs ₩500."),
        ("The count was 1.53E+04.", "They counted 15,300.", "They counted 1.53."),
        ("| | 2024 |\n|---|---|\n| Result | 310.75- |", "The result was −310.75.", "The result was 310.75."),
        ("| | 2024 |\n|---|---|\n| 損益 | △45 |", "It lost 45.", "It made a profit of 45."),
        ("In all, 173 of 412 recovered.", "173 of 412, or 42%, got well.", "173 of 412, or 24%, got well."),
        ("Levels rose to 30 nmol/L.", "25(OH)D reached 30 nmol/L.", "25(OH)D reached 30 mmol/L."),
        (TRIAL, "The risk was 26% lower.", "The risk was 26% higher."),
        (TRIAL, "The ratio was 0.74 (95% CI 0.65–0.85).", "The ratio was 0.65 (95% CI 0.74–0.85)."),
        ("Mean age was 27 years; 24% were Maori.", "Mean age 27 and 24% Maori.", "Mean age 27 and 42% Maori."),
        ("☐ The tenant may sublet the flat.", "The tenant may not sublet the flat.", "The tenant may sublet the flat."),
        ("It ran 240^1 trucks and 5,480^1^2 vans.", "It had 5,480 vans.", "It had 2,401 trucks."),
        (ARMS, "88.9% responded.", "89.8% responded."),
        (ARMS, "The difference was −0.05, from −0.11 to 0.02.", "The difference was −0.05 (−0.11 to −0.02)."),
        (IN_PERCENT, "12.5% had a rash on the drug.", "12.5% had a rash on placebo."),
        (GERMAN, "Revenue was €3.4 billion.", "Der Umsatz lag bei 3,4 Millionen Euro."),
        (GERMAN, "Exports fell 2.7%.", "Exports rose 2.7%."),
        (
            "Prices rose 0.4% month on month and 3.5% year on year.",
            "Annual inflation was 3.5%.",
            "Annual inflation was 0.4%.",
        ),
        (
            "Scores were 512 in urban schools and 478 in rural ones.",
            "Rural schools scored 478.",
            "Rural schools scored 512.",
        ),
    ],
)
def test_a_true_claim_passes_and_its_false_twin_does_not(evidence, true, false):
    assert check_text(true, evidence).reasons == ()
    assert check_text(false, evidence).outcome != "pass"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Growth slowed to 12%.", "Sales rose 12%, after 15% a year earlier."),
        ("Growth fell to 12%.", "| | Change |\n|---|---|\n| Sales | 12% |"),
        ("Doses were 5 mg -10 mg.", "The dose rose from 5 mg to 10 mg."),
        ("Follow-up was 48%.", "Retention had fallen to 48%."),
        ("This narrowed the gap to 14.6% against 13.3%.", "Abstinence was 14.6% vs 13.3%."),
        ("Weight fell 4.2 kg more on the drug.", "The difference in weight was −4.2 kg."),
    ],
)
def test_these_raise_no_doubt_about_direction(claim, evidence):
    assert check_text(claim, evidence).reasons == ()


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("It holds 2.9 billion widgets.", "Stocks were 2,914 MMw."),
        ("The term was 14 weeks long rather than 13.", "The term had an additional week."),
        ("Glucose was 7 mmol/L.", "Glucose was 126 mg/dL."),
    ],
)
def test_what_the_rules_cannot_read_is_a_doubt(claim, evidence):
    assert check_text(claim, evidence).outcome == "suspect"


def test_a_german_sentence_is_one_claim():
    text = "Der Umsatz lag am 31. Dezember bei 12 Mio. Euro und war damit höher als erwartet [S1.1]."
    assert [claim.text for claim in split_claims(text)] == [text]


@pytest.mark.parametrize(("label", "column"), [("Equipment (PP&E)", "2023"), ("Equipment", "A year earlier")])
def test_words_that_look_like_a_unit_leave_a_cell_its_scale(label, column):
    table = f"(In millions)\n\n| | {column} |\n|---|---|\n| {label} | 3,900 |"
    assert check_text("Equipment was $3.9 billion.", table).reasons == ()


@pytest.mark.parametrize(("share", "outcome"), [("about 7%", "suspect"), ("about 9%", "fail")])
def test_a_rounded_percentage_is_in_doubt_when_its_table_prints_no_sign(share, outcome):
    table = "| | 2023 | 2022 |\n|---|---|---|\n| Unemployment | 7.4 | 6.8 |"
    assert check_text(f"Unemployment was {share}.", table).outcome == outcome


COSTS = "Drugs cost $330, visits $328, and 22 calls cost $46 each."
RANKED = "| Option | Quit |\n|---|---|\n| {} | {} |"


@pytest.mark.parametrize(
    ("text", "evidence", "outcome"),
    [
        (RANKED.format("2. Home visits", "36% [S1.1]"), "With home visits, 36% quit.", "pass"),
        (RANKED.format("2 home visits", "36% [S1.1]"), "With home visits, 36% quit.", "fail"),
        (RANKED.format("4.", "36% [S1.1]"), "With home visits, 36% quit.", "pass"),
        ("On the patch 79 quit, or 5.7% [S1.1].", RANKED.format("Patch", "79(5.7%)"), "pass"),
        ("It costs $1.7 million for 1,000 people [S1.1 = (330+328+22*46)*1000].", COSTS, "suspect"),
        ("It costs $1.7 million a person [S1.1 = (330+328+22*46)*1000].", COSTS, "fail"),
        ("It costs $17 million for 1,000 people [S1.1 = (330+328+22*46)*1000].", COSTS, "fail"),
        ("That is 100 quitters per 1,000 smokers [S1.1].", "In all, 10.0% quit.", "pass"),
        (RANKED.format("Patch", "100 per 1,000 [S1.1 = 10.0*10]"), "In all, 10.0% quit.", "pass"),
        ("That is 10 per 1,000 [S1.1 = 10.0*10].", "In all, 10.0% quit.", "fail"),
    ],
)
def test_ranks_shares_in_brackets_and_figures_for_a_thousand_people(text, evidence, outcome):
    assert check_claims(split_claims(text), {"S1.1": evidence})[-1].outcome == outcome


@pytest.mark.parametrize(
    "text",
    [
        "That would be 42 more hires per 1,000 applicants [S1.1 = 1000*0.10*(1.42-1)].",
        "A point of margin is worth $73 million [S1.1 = 7310/100].",
    ],
)
def test_a_supposed_power_of_ten_is_refused_without_calling_its_arithmetic_wrong(text):
    evidence = "The relative chance of being hired was 1.42. Sales were $7,310 million."
    (finding,) = check_claims(split_claims(text), {"S1.1": evidence})
    assert finding.outcome == "fail" and "power of ten" in finding.reasons[0]
