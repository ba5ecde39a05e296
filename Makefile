# Shortcuts over CMake. Each target first installs what it is missing: see tools/install.sh.
.PHONY: amalgamation npm playground packages packages-quick installable
.PHONY: all run test lint corpus direct3d hlsl bench clean sanitized strict
.NOTPARALLEL:
.PHONY: fuzz threads coverage

# Tests need Node 20 or later: the machine's own, or else the one that tools/install.sh takes from conda-forge.
ifneq ($(shell node -p 'parseInt(process.versions.node) >= 20' 2>/dev/null),true)
packages packages-quick fuzz: export PATH := $(CURDIR)/.tools/conda/bin:$(PATH)
endif

# One file at a time, since several build web/npm/dist.
TEST_PACKAGES = node --test --test-concurrency=1 --test-reporter=spec

all:
	@tools/install.sh build
	cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
	cmake --build build

run: all
	build/weft examples/blur.wgsl -o build/blur.spv
	@ls -l build/blur.spv

test: sanitized
	@tools/install.sh rdna
	cd build-asan && ctest --output-on-failure --no-tests=error -j "$$(getconf _NPROCESSORS_ONLN)"

# clang-tidy gets commands of its own, since a Release build's have options that only GCC knows.
lint: strict
	@tools/install.sh lint npm wasm
	cmake -S . -B build-lint -G Ninja -DCMAKE_BUILD_TYPE=None -DWEFT_WERROR=ON -DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_BENCH=ON
	tools/lint.sh build-lint

corpus: sanitized
	@tools/install.sh conda npm rdna msl
	.tools/conda/bin/node tests/corpus/main.mjs $(ARGS)

hlsl: sanitized
	@tools/install.sh conda npm direct3d
	.tools/conda/bin/node tests/corpus/main.mjs hlsl $(ARGS)

direct3d: sanitized
	@tools/install.sh conda npm direct3d
	.tools/conda/bin/node tests/direct3d/main.mjs $(ARGS)

# Tracing comparisons would take two thirds of the time.
fuzz:
	@tools/install.sh build test node fuzz
	cmake -S . -B build-fuzz -G Ninja -DCMAKE_BUILD_TYPE=Debug -DWEFT_BUILD_TESTS=ON -DWEFT_SANITIZE=ON \
	  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_C_FLAGS='-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth,trace-cmp'
	cmake --build build-fuzz --target weft fuzzer
	node tests/fuzz/main.mjs $(ARGS)

threads:
	@tools/install.sh build test
	cmake -S . -B build-tsan -G Ninja -DCMAKE_BUILD_TYPE=None -DWEFT_BUILD_TESTS=ON -DCMAKE_C_FLAGS='-g1 -fsanitize=thread'
	cmake --build build-tsan --target test_api_threads
	build-tsan/tests/test_api_threads

# The IR is validated after every pass, as in `make test`. Threads race on the counters, and can leave one negative.
coverage:
	@tools/install.sh build test conda npm rdna msl coverage
	cmake -S . -B build-coverage -G Ninja -DCMAKE_BUILD_TYPE=None -DWEFT_BUILD_TESTS=ON \
	  -DCMAKE_C_FLAGS='--coverage -DWEFT_VALIDATE'
	cmake --build build-coverage
	find build-coverage -name '*.gcda' -delete
	cd build-coverage && ctest --output-on-failure -j "$$(getconf _NPROCESSORS_ONLN)"
	.tools/conda/bin/node tests/corpus/main.mjs --build build-coverage
	gcovr --filter src/ --gcov-ignore-parse-errors --sort-uncovered --fail-under-line 92 build-coverage

bench: all strict
	@tools/install.sh conda npm wasm rdna
	cmake --build build-strict --target measure_optimizer
	.tools/conda/bin/node bench/main.mjs $(ARGS)

amalgamation:
	@tools/install.sh build nodejs
	node tools/amalgamate.mjs build/amalgamation

npm:
	@tools/install.sh build nodejs wasm
	mkdir -p build-web && cd build-web && npm pack ../web/npm

playground:
	@tools/install.sh build nodejs wasm npm
	node web/build-wasm.mjs
	node web/build-playground.mjs
	node tools/serve.mjs build-web/playground

# The ways of adopting Weft that are cheap to try, with unoptimised WebAssembly. `packages` tries them all.
packages-quick: installable
	WEFT_WASM=quick $(TEST_PACKAGES) tests/packages/*.test.mjs

packages: installable
	@tools/install.sh packages
	$(TEST_PACKAGES) tests/packages/*.test.mjs tests/packages/slow/*.test.mjs

installable: strict
	@tools/install.sh node wasm npm install
	cmake --build build-strict --target weft_shared weft_manual

clean:
	rm -rf build build-asan build-coverage build-fuzz build-lint build-strict build-tsan build-web web/npm/dist

sanitized:
	@tools/install.sh build test
	cmake -S . -B build-asan -G Ninja -DCMAKE_BUILD_TYPE=Debug -DWEFT_WERROR=ON -DWEFT_BUILD_TESTS=ON -DWEFT_SANITIZE=ON
	cmake --build build-asan

# Optimised, since some warnings need the optimiser, and only optimised frames show that the library fits its stack.
strict:
	@tools/install.sh build test bench
	cmake -S . -B build-strict -G Ninja -DCMAKE_BUILD_TYPE=Release -DWEFT_WERROR=ON -DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_BENCH=ON
	cmake --build build-strict --target weft measure_time measure_memory test_stack_shapes
	build-strict/tests/test_stack_shapes
