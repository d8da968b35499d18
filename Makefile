# Each target first installs what it needs and the machine lacks, and says so.

TARGET   := $(or $(CARGO_TARGET_DIR),target)
BELFRY   := $(TARGET)/release/belfry
CARGO    := scripts/with-llvm cargo
PYTHON   := $(TARGET)/python/tools
GPU_ARCH ?= sm_90

.PHONY: build toolkit run dist wheel test lint bench-build
.NOTPARALLEL:

# belfry and belfry-opt.
build:
	$(CARGO) build --release --locked -p belfry

# NVIDIA's ptxas, libdevice and libnvfatbin, and MPICH, for this user.
toolkit: build
	@scripts/need-pip
	$(BELFRY) setup

run: toolkit
	$(BELFRY) examples/jacobi.chpl -o $(TARGET)/jacobi
	$(TARGET)/jacobi

# An archive whose belfry needs no Rust, LLVM or checkout.
dist: build
	@command -v xz >/dev/null || scripts/install-packages xz-utils
	scripts/pack-release $(BELFRY) $(TARGET)/dist

# The Python package, with the compiler in it.
wheel: build
	scripts/python-tools $(PYTHON)
	scripts/pack-wheel $(BELFRY) $(TARGET)/dist $(PYTHON)

# Every test that needs no GPU.
test: toolkit wheel
	@for tool in gdb valgrind; do command -v $$tool >/dev/null || scripts/install-packages $$tool || exit; done
	$(CARGO) test --release --locked --workspace
	python3 -m unittest discover --start-directory bench
	BELFRY_BIN="$(abspath $(TARGET)/release)" scripts/with-llvm scripts/lit --verbose tests/lit
	$(BELFRY) test tests/programs examples
	$(PYTHON)/bin/pip install --quiet --disable-pip-version-check --force-reinstall $(TARGET)/dist/belfry-*.whl
	$(PYTHON)/bin/pytest --quiet -p no:cacheprovider tools/python/tests
	$(CARGO) run --release --locked -p belfry-differential -- --compiler $(BELFRY) --count 20

lint:
	cargo fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	scripts/lint-python $(TARGET)/python

# Both sides of the benchmarks, for bench/run.py to run on a machine with a GPU.
bench-build: toolkit
	python3 bench/build.py --compiler $(BELFRY) --gpu-arch $(GPU_ARCH)
