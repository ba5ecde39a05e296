// measure_optimizer CALLS FILE...: prints, for each SPIR-V file, the seconds that the best of CALLS runs of
// SPIRV-Tools' optimiser took, with the passes of -O. Setting the passes up and validating are not counted.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <spirv-tools/optimizer.hpp>

extern "C" {
#include "input.h"
}

static double time_once(const weft_source &source)
{
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    spvtools::OptimizerOptions options;
    std::vector<uint32_t> result;
    optimizer.RegisterPerformancePasses();
    options.set_run_validator(false);
    auto start = std::chrono::steady_clock::now();
    if (!optimizer.Run(static_cast<const uint32_t *>(source.data), source.size / sizeof(uint32_t), &result, options))
        return NAN;
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main(int count, char **arguments)
{
    if (count < 3)
        die("usage", "measure_optimizer CALLS FILE...");
    for (int i = 2; i < count; i++) {
        weft_source source = load_source(arguments[i]);
        double best = NAN;
        for (long calls = std::strtol(arguments[1], nullptr, 10); calls > 0; calls--)
            best = std::fmin(best, time_once(source));
        std::printf("%.9f\n", best);
        std::free(const_cast<void *>(source.data));
    }
    return 0;
}
