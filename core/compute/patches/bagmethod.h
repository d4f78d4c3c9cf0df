#pragma once

#include "compute/matrix.h"
#include "compute/methods/options.h"

namespace kindred {

struct BagProblem;

/// A `Method` derives from this too if Find should look at patches under it. Kindred then joins the
/// method's scores of whole images with those of their patches.
class BagMethod {
public:
    BagMethod() = default;
    BagMethod(const BagMethod&) = delete;
    BagMethod& operator=(const BagMethod&) = delete;
    virtual ~BagMethod() = default;

    virtual bool learnsFromBags(const Options& options) const = 0;
    /// Improves on the problem's anchors, and gives a direction in their form. May throw.
    virtual Matrix fitBags(const BagProblem& problem, const Options& options) const = 0;
};

} // namespace kindred
