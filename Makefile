# Shortcuts over CMake. Each target first installs what it is missing: see tools/install.sh.
.PHONY: all run test lint corpus direct3d bench clean sanitized strict
.NOTPARALLEL:

all:
	@tools/install.sh build
	cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
	cmake --build build

run: all
	build/weft examples/blur.wgsl -o build/blur.spv
	@ls -l build/blur.spv

test: sanitized
	cd build-asan && ctest --output-on-failure --no-tests=error -j "$$(getconf _NPROCESSORS_ONLN)"

lint: strict
	@tools/install.sh lint npm
	tools/lint.sh build-strict

corpus: sanitized
	@tools/install.sh conda npm
	.tools/conda/bin/node tests/corpus/main.mjs $(ARGS)

direct3d: sanitized
	@tools/install.sh conda npm direct3d
	.tools/conda/bin/node tests/direct3d/main.mjs $(ARGS)

bench: all strict
	@tools/install.sh conda npm
	.tools/conda/bin/node bench/main.mjs $(ARGS)

clean:
	rm -rf build build-asan build-strict

sanitized:
	@tools/install.sh build test
	cmake -S . -B build-asan -G Ninja -DCMAKE_BUILD_TYPE=Debug -DWEFT_WERROR=ON -DWEFT_BUILD_TESTS=ON -DWEFT_SANITIZE=ON
	cmake --build build-asan

# Optimised, since some warnings need the optimiser, and only optimised frames show that the library fits its stack.
strict:
	@tools/install.sh build test bench
	cmake -S . -B build-strict -G Ninja -DCMAKE_BUILD_TYPE=Release -DWEFT_WERROR=ON -DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_BENCH=ON
	cmake --build build-strict --target weft measure_time measure_memory test_api_stack
	build-strict/tests/test_api_stack
