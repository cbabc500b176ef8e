#pragma once

/// Compiles a plain loop for AVX2 and AVX-512 as well, and picks one when the program loads. The function
/// must not throw. The sanitizers' runtimes are not ready when that choice is made.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__clang__)
#define SKIFF_SIMD_CLONES __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define SKIFF_SIMD_CLONES
#endif
