# For OpenBench, which builds with `make EXE=name EVALFILE=path`. Everyone else can use cargo directly.
EXE ?= passant
EVALFILE ?=
FEATURES ?=
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	PASSANT_EVALFILE="$(EVALFILE)" cargo build --release --locked --target-dir target --bin passant --features "$(FEATURES)"
	cp "target/release/passant$(SUFFIX)" "$(EXE)$(SUFFIX)"
