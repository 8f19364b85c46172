# OSQP, which cvxpy requires, has no wheel for Python 3.15.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
READY := .venv/ready
MYST_VERSION := 2.7.0
MYST := .venv/myst-$(MYST_VERSION)
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -n auto

# Containers often set this. Every kernel would then compile its imports afresh.
unexport PYTHONDONTWRITEBYTECODE

# These reach the tools through the environment and as typed, so that neither make nor
# the shell reads anything into a dollar sign or a quotation mark.
define as_typed
ifdef $1
override $1 := $$(value $1)
export $1
endif
endef
$(foreach name,CHAPTERS TITLE SOLUTIONS TO SEED SUBMISSIONS,$(eval $(call as_typed,$(name))))

.PHONY: book serve course homework mark grade test lab author chapter student browser pdf bench lint colab test-built setup

book: $(READY)
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going

# loadfile keeps the cells of a notebook together, and in order.
test: $(READY)
	$(PYTEST) --dist loadfile

# tools/jupyter turns off the extensions that are for authors and markers.
lab: $(READY)
	$(BIN)/python -m tools.editions lab
	cd my-notebooks && JUPYTER_CONFIG_PATH=../tools/jupyter ../$(BIN)/jupyter lab intro.ipynb

# The sources themselves: what is saved here changes the book.
author: $(READY) | $(MYST)
	cd book && JUPYTER_PATH=../$(MYST)/share/jupyter ../$(BIN)/jupyter lab intro.ipynb

# It shows the sources' boxes but garbles the formulas in readers' closed solutions,
# so it is kept where only `make author` looks.
$(MYST): | $(READY)
	$(BIN)/python -m pip install --no-deps --target $@ jupyterlab-myst==$(MYST_VERSION)

chapter: $(READY)
	$(BIN)/python -m tools.chapter check $(N)

student: $(READY)
	$(BIN)/python -m tools.editions student

serve: $(READY)
	$(BIN)/python -m tools.site

course: $(READY)
	$(BIN)/python -m tools.course

homework: $(READY)
	$(BIN)/python -m tools.homework release

mark: $(READY)
	$(BIN)/python -m tools.homework mark

grade: $(READY)
	$(BIN)/python -m tools.homework grade

# Before the book, which takes minutes.
browser: $(READY)
	$(BIN)/python -m tools.browser

pdf: browser book
	$(BIN)/python -m tools.pdf

bench: book
	$(BIN)/python -m benchmarks $(TOPIC)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm ci --prefix tools/web --ignore-scripts --no-audit --no-fund
	npm run lint --prefix tools/web

colab: $(READY)
	$(BIN)/python -m tools.trial.colab

test-built: pdf student colab
	$(PYTEST) --dist loadgroup -m built tests/built

setup: $(READY)

# It fails if the program that it is given is another version of Python, or is missing.
check_python = $1 -V 2>&1 | grep -qF "Python $(PYTHON_VERSION)." || { echo "$2" >&2; exit 1; }

$(READY): requirements.txt pyproject.toml .python-version | $(BIN)/pip
	@$(call check_python,$(BIN)/python,.venv is not Python $(PYTHON_VERSION). Delete it and try again.)
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

$(BIN)/pip:
	@$(call check_python,$(PYTHON),Python $(PYTHON_VERSION) is needed. Install it or name it with PYTHON=...)
	$(PYTHON) -m venv .venv
