from django.core.management import call_command


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_the_api_schema_is_valid_and_browsable(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert client.get("/api/v1/docs/").status_code == 200
