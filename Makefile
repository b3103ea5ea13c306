# For OpenBench, which builds with `make EXE=name EVALFILE=path`. Everyone else can use cargo directly.
EXE ?= passant
EVALFILE ?=
FEATURES ?=
CARGO_FLAGS ?=
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	PASSANT_EVALFILE="$(EVALFILE)" cargo build --release --locked --target-dir target --bin passant $(CARGO_FLAGS) --features "$(FEATURES)"
	cp "target/release/passant$(SUFFIX)" "$(EXE)$(SUFFIX)"

# A profile-guided build. It needs an llvm-profdata as new as rustc's LLVM: `rustup component add llvm-tools`.
PROFDATA ?= $(firstword $(wildcard $(shell rustc --print target-libdir)/../bin/llvm-profdata*) llvm-profdata)
PROFILES := $(CURDIR)/target/pgo/profiles
PGO_BUILD := PASSANT_EVALFILE="$(EVALFILE)" cargo rustc --release --locked --target-dir target/pgo --bin passant

.PHONY: pgo
pgo:
	"$(PROFDATA)" merge --help > /dev/null
	RUSTFLAGS="-Cprofile-generate=$(PROFILES)" $(PGO_BUILD)
	rm -f "$(PROFILES)"/*.profraw
	"target/pgo/release/passant$(SUFFIX)" bench
	"$(PROFDATA)" merge -o "$(PROFILES)/merged.profdata" "$(PROFILES)"/*.profraw
	RUSTFLAGS="-Cprofile-use=$(PROFILES)/merged.profdata" $(PGO_BUILD)
	cp "target/pgo/release/passant$(SUFFIX)" "$(EXE)$(SUFFIX)"
