# A thin front to the CMake presets.
.PHONY: build run test lint package peers dependencies clean

build:
	@test -f build/build.ninja || cmake --preset default
	cmake --build --preset default

dependencies:
	@sh cmake/install-dependencies.sh build

run: dependencies
	@$(MAKE) --no-print-directory build
	@rm -rf build/demo
	build/approxgap run data/studies/burgers.toml --out build/demo/burgers
	build/approxgap run data/studies/step.toml --out build/demo/step

test: dependencies
	@$(MAKE) --no-print-directory build
	ctest --preset default --parallel $$(nproc)

lint:
	@sh cmake/install-dependencies.sh build lint
	@sh cmake/lint.sh

package: dependencies
	@$(MAKE) --no-print-directory build
	cmake --build --preset default --target package

peers:
	@sh cmake/install-dependencies.sh build peers
	@$(MAKE) --no-print-directory build
	build/peers/bin/python benchmarks/peers/compare.py $(ARGS)

clean:
	rm -rf build
