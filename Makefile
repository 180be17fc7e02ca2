# Each target first installs what it needs into .venv. Only that step uses a network,
# and the first `make book`, which fetches Python for the pages into .cache.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# All notebooks, or one chapter with CHAPTER=03, or one project with CHAPTER=project-1.
NOTEBOOKS := $(if $(CHAPTER),$(wildcard book/*/$(CHAPTER)-*.ipynb),$(wildcard book/*.ipynb book/*/[0-9][0-9]-*.ipynb book/*/project-*.ipynb))
BUILD := $(BIN)/jupyter-book build . --warningiserror --keep-going --quiet

ifeq ($(NOTEBOOKS)$(filter fresh,$(MAKECMDGOALS)),)
$(error There is no chapter $(CHAPTER). Give its two digits, as in CHAPTER=03)
endif

# An option for `python -m teaching`, if its variable is given. The quotes keep it text.
option = $(if $(value $2),--$1='$(subst ','\'',$(value $2))')
required = $(if $(value $2),$(call option,$1,$2),$(error Give $2=... See "For lecturers"))
# Some shells have variables with these names. Only the command line may set them.
NAME :=
SECONDS :=
unexport CLASS SEED SUBMISSIONS
# Without its quotes, CHAPTERS="1 2" would set chapter 1, and then make a target 2.
ifneq ($(and $(filter homework exam grade,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)
$(error Put quotes around a value that has spaces, as in CHAPTERS="1 2")
endif

.PHONY: book pdf test test-tools test-browser lab fresh edit refresh lint bench clean
.PHONY: zip slides figures quiz homework exam grade

# With CHAPTER, Sphinx runs only that notebook and any that changed since the last build.
book: $(INSTALLED)
	@$(BIN)/python book/_tools/live/fetch.py
ifdef CHAPTER
	touch $(NOTEBOOKS)
	$(BUILD)
else
	$(BUILD) --all
endif
	@echo "Open the book: file://$(CURDIR)/_build/html/index.html"

# Two files at a time, each on one core. More threads would only wait for each other.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_THREAD_TIMEOUT=4 $(BIN)/python -m pytest \
	--numprocesses 2 --dist loadfile --no-loadscope-reorder
TOOL_TESTS := tests/teaching \
	$(patsubst %,tests/book/test_%.py,edits projects running copies publishing) \
	book/start.ipynb book/kernels/04-composite-kernels.ipynb

test: $(INSTALLED)
	$(PYTEST) $(addprefix --ignore=,$(TOOL_TESTS))

test-tools: $(INSTALLED)
	$(PYTEST) $(TOOL_TESTS)

# Needs Chromium, Firefox, and the results of `make book slides`.
test-browser: $(INSTALLED)
	$(BIN)/python -m pytest tests/browser --numprocesses 2

# Needs XeLaTeX: see book/reference/setup.md.
pdf: $(INSTALLED)
	$(BUILD) --all --builder pdflatex
	@echo "Open the book: file://$(CURDIR)/_build/latex/kernel-notes.pdf"

# The reader's own copies, in my-notebooks; a new copy of one; and the originals.
lab:
	$(PYTHON) start_lab.py

fresh:
	$(PYTHON) start_lab.py --fresh "$(CHAPTER)"

edit: $(INSTALLED)
	$(BIN)/python book/_tools/open_lab.py --originals

refresh: $(INSTALLED)
	$(BIN)/python book/_tools/refresh.py $(NOTEBOOKS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# DATA=DIR names the folder of data files. Without it, the problems are generated.
bench: $(INSTALLED)
	$(BIN)/python benchmarks/speed.py $(if $(DATA),--data "$(DATA)")

# For lecturers: see book/reference/lecturers.md.
zip: book
	@$(BIN)/python -m teaching zip

slides figures quiz: $(INSTALLED)
	@$(BIN)/python -m teaching $@ $(call option,chapters,CHAPTERS) $(call option,chapters,CHAPTER)

homework exam: $(INSTALLED)
	@$(BIN)/python -m teaching $@ $(call required,chapters,CHAPTERS) \
		$(call required,class,CLASS) $(call required,seed,SEED) $(call option,name,NAME)

grade: $(INSTALLED)
	@$(BIN)/python -m teaching $@ $(call required,name,NAME) \
		$(call required,submissions,SUBMISSIONS) $(call option,seconds,SECONDS)

clean:
	rm -rf _build build dist

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation -e .
	touch $@
