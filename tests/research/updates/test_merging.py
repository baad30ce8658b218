from fsr_core.research.updates.redrafts.merging import Licence, merged

KEPT = "Costs fell in the spring [S1.2]."


def merge(current, draft, words=400):
    return merged(current, draft, Licence(untenable=set(), fresh={"S2.1"}), words, lambda id: id).strip()


def test_an_uncited_sentence_gives_way_to_its_rewording_on_new_evidence():
    old = "Sales rose last year, but in the first quarter growth slowed."
    new = "Sales rose last year, but in the first two quarters growth slowed [S2.1]."
    assert merge(f"{old}\n\n{KEPT}", f"{new}\n\n{KEPT}") == f"{new}\n\n{KEPT}"


def test_what_the_draft_leaves_out_goes_from_the_end_until_the_text_fits():
    old = [f"Port {name} shipped more tea [S1.{n}]." for n, name in enumerate(["Arlen", "Brisk", "Corvo", "Dunmar"], 1)]
    new = "A storm then closed every harbour for weeks [S2.1]."
    assert merge(" ".join(old), f"{old[0]} {new}", words=10) == f"{old[0]} {new} {old[1]}"


def by_a_model(current, draft):
    licence = Licence(untenable=set(), fresh={"S2.1"}, follows_through=True)
    return merged(current, draft, licence, 400, lambda id: id.replace("S1.", "S3.")).strip()


PORTS = " ".join(f"Port {name} shipped more tea [S1.{n}]." for n, name in enumerate(["Arlen", "Brisk", "Corvo"], 3))


def test_a_model_that_copied_the_rest_is_followed_in_what_it_corrected_and_dropped():
    current = f"We have three reports, up to May. Sales fell, as prices did [S1.1].\n\n### Ports\n\n{PORTS} {KEPT}"
    draft = f"Four releases now reach August [S2.1]. Sales fell [S1.1].\n\n### Ports\n\n{PORTS} {KEPT}"
    assert by_a_model(current, draft.replace("S1.", "S3.")) == draft.replace("S1.1", "S3.1")


def test_a_model_that_reworded_everything_changes_only_what_the_evidence_did():
    new = "A storm then closed every harbour for weeks [S2.1]."
    draft = f"{PORTS.replace('shipped more tea', 'shipped tea in greater amounts')} {KEPT} {new}"
    assert by_a_model(f"{PORTS} {KEPT}", draft) == f"{PORTS} {KEPT} {new}"
