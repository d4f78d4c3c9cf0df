#pragma once

// Early returns for functions that give a `Result`.

#include "compute/result.h"

// NOLINTBEGIN(cppcoreguidelines-macro-usage,bugprone-macro-parentheses): only a macro can return
// from its caller, and a declaration cannot stand in parentheses.

/// Returns the error of a `Result`, if it has one.
#define TRY(...) KINDRED_TRY(KINDRED_NAME(__LINE__), __VA_ARGS__)

/// The same, and else moves the value into `target`: a new variable, or one that exists.
#define TRY_ASSIGN(target, ...) KINDRED_TRY_ASSIGN(KINDRED_NAME(__LINE__), target, __VA_ARGS__)

#define KINDRED_NAME(line) KINDRED_JOIN(tried, line)
#define KINDRED_JOIN(first, second) first##second
#define KINDRED_TRY(result, ...)                                                                   \
    if (const auto result = (__VA_ARGS__); !result) {                                              \
        return ::kindred::passOn(result);                                                          \
    }                                                                                              \
    static_assert(true)
#define KINDRED_TRY_ASSIGN(result, target, ...)                                                    \
    auto result = (__VA_ARGS__);                                                                   \
    if (!result) {                                                                                 \
        return ::kindred::passOn(result);                                                          \
    }                                                                                              \
    target = *std::move(result)

// NOLINTEND(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
