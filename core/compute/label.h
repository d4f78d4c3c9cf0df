#pragma once

#include <cstdint>

namespace kindred {

/// What a person or a truth file says of an image. The values are stored in projects.
enum class Label : std::int8_t {
    None = -1,
    Negative = 0,
    Positive = 1,
    Vetoed = 2,    ///< It may get no pseudo-label. This says nothing of what it is.
    Reference = 3, ///< It is part of Drift's reference.
};

/// Whether the label says what the image is.
constexpr bool isAnswer(Label label)
{
    return label == Label::Positive || label == Label::Negative;
}

/// Swaps the two answers, and leaves any other label as it is.
constexpr Label opposite(Label label)
{
    if (!isAnswer(label)) {
        return label;
    }
    return label == Label::Positive ? Label::Negative : Label::Positive;
}

} // namespace kindred
