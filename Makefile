# A thin front to the CMake presets.
.PHONY: build run test cluster-test bench lint package peers dependencies clean

TARGET = all
build:
	@test -f build/build.ninja || cmake --preset default
	cmake --build --preset default --target $(TARGET)

dependencies:
	@sh cmake/install-dependencies.sh build

run: dependencies
	@$(MAKE) --no-print-directory build TARGET=approxgap
	@rm -rf build/demo
	build/approxgap run burgers --out build/demo/burgers
	build/approxgap run step --out build/demo/step

test: dependencies
	@$(MAKE) --no-print-directory build
	ctest --preset default --parallel $$(nproc)

cluster-test:
	@sh cmake/install-dependencies.sh build cluster
	@$(MAKE) --no-print-directory build
	tests/cluster/with_slurm.sh tests/cluster/check_cluster.sh build/approxgap

OUT = build/bench
DEVICE = auto
bench: dependencies
	@$(MAKE) --no-print-directory build TARGET="approxgap approxgap-bench"
	@mkdir -p "$(OUT)"
	build/approxgap-bench --device=$(DEVICE) --benchmark_out="$(OUT)/suite.json"
	@for format in github-smaller github-bigger bencher; do \
	  build/approxgap convert "$(OUT)/suite.json" --to $$format >"$(OUT)/$$format.json" || exit; done
	@echo "The results are in $(OUT)"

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
