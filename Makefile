.DEFAULT_GOAL := help
.PHONY: help demo quick test lint bench chaos fuzz up down

# Looked up by the shell, so that `make help` installs nothing and a failure stops the recipe.
RUN := uv=$$(sh infra/find-uv.sh) && "$$uv" run

# The tests start hundreds of interpreters, and each would compile every import again.
unexport PYTHONDONTWRITEBYTECODE

help: ## List the targets; ARGS="..." passes options to a target's command
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-6s %s\n", $$1, $$2 }' Makefile

demo: ## Play a few weeks of chat and calendar, with no server
	@$(RUN) nucleate demo $(ARGS)

quick: lint ## Lint, then run the tests that need no server, browser or installation
	@$(RUN) pytest --numprocesses 2 --dist worksteal -m "not (cluster or browser or install)" $(ARGS)

test: lint ## Lint, then run every test, those on real servers included
	@$(RUN) pytest --numprocesses 2 --dist loadgroup $(ARGS)

lint: ## Check style, types and the layers' imports
	@$(RUN) ruff check .
	@$(RUN) ruff format --check .
	@$(RUN) mypy -p nucleate
	@$(RUN) mypy -p infra -p benchmarks -p training
	@$(RUN) mypy examples
	@$(RUN) lint-imports

bench: ## Measure throughput, latency and quality
	@$(RUN) python -m benchmarks $(ARGS)

chaos: ## Inflict 100 faults on a cluster of its own under load, and check what it stored
	@$(RUN) python -m infra.chaos $(ARGS)

fuzz: ## Fuzz the date, cue and file parsers, and check that they take linear time
	@$(RUN) --group fuzzing python -m tests.fuzzing $(ARGS)

up: ## Start Kafka, Neo4j, Redis, a worker and the HTTP server, and publish the demo's events
	@$(RUN) python -m infra up $(ARGS)

# Stopping needs only the standard library, and must work while the project does not build.
down: ## Stop what `make up` started, and keep the data
	@$(RUN) --no-sync python -m infra down $(ARGS)
