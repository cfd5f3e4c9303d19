PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test starter messages

run: .venv/installed
	$(BIN)/python manage.py serve $(if $(DEMO),--demo) $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/pytest

# Without these, glibc gives each large tensor's memory back, and training is a fifth slower.
starter: export MALLOC_MMAP_THRESHOLD_ = 2000000000
starter: export MALLOC_TRIM_THRESHOLD_ = 4000000000
starter: .venv/installed
	$(BIN)/python manage.py build_starter classifier
	$(BIN)/python manage.py build_starter atc

# Needs GNU gettext. Run it after changing a text on a page, and again after translating it.
messages: .venv/installed
	$(BIN)/python manage.py makemessages --locale zh_Hans --no-location --no-obsolete --no-wrap --ignore tests
	$(BIN)/python manage.py compilemessages --ignore .venv

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --requirement requirements-dev.txt
	touch $@
