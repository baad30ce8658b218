from fsr_core.research.writing.templates import templates
from fsr_core.settings import Settings


def test_each_template_gives_settings_with_distinct_headings_and_instructions():
    assert list(templates()) == ["Market analysis", "Company profile", "Literature review", "Policy brief"]
    for template in templates().values():
        settings = Settings.of(**template.model_dump())
        assert len(set(settings.headings)) == len(template.headings) >= 4
        assert settings.instructions
