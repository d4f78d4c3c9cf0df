#pragma once

namespace kindred {

/// A part of a picture that a person has pointed out. Its edges are shares of the picture's width
/// and height, from the top left. A click gives a box of no size.
struct Box {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;
    /// False for "not this part".
    bool wanted = true;

    bool operator==(const Box&) const = default;
};

/// A place in a picture, in the same shares.
struct Spot {
    float x = -1;
    float y = -1;

    bool isValid() const { return x >= 0 && x <= 1 && y >= 0 && y <= 1; }
    bool operator==(const Spot&) const = default;
};

} // namespace kindred
