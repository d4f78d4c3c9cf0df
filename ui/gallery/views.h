#pragma once

#include "compute/methods/method.h"
#include "compute/priors/cut.h"
#include "dataset/marks.h"

namespace kindred {

/// The gallery's tabs, in their order.
enum class View : std::uint8_t {
    All,
    Positives, ///< Images labeled wanted or shifted, inside the pool or not.
    Suggested,
    Unsure,
    Diverse,
    Reference,
    How,   ///< A page on how the pool has shifted, in front of `Suggested`.
    Cut,   ///< The questions that settle the cut.
    Prior, ///< The random sample.
    Audit,
    Round, ///< What changed in the round being looked at.
    Strip, ///< A page of all rounds, in front of `Round`.
    Similar,
    Lassoed,
    Compare,
};

constexpr int kViewCount = std::to_underlying(View::Compare) + 1;

struct ViewFacts {
    /// Its names. A task that has none lacks the view.
    QString inFind;
    QString inDrift;
    /// They go there.
    QString keys;
    /// Of the labels that are made in it.
    Origin origin = Origin::Review;
    QString help{};

    const QString& name(Task task) const { return task == Task::Find ? inFind : inDrift; }
};

const ViewFacts& factsOf(View view);

/// It hides scores, and shows every image in the order drawn.
constexpr bool isBlind(View view)
{
    return view == View::Cut || view == View::Prior || view == View::Audit;
}

constexpr bool isQueue(View view)
{
    return view == View::Suggested || view == View::Unsure || view == View::Diverse;
}

constexpr bool isOfRounds(View view)
{
    return view == View::Round || view == View::Strip;
}

/// It shows a list that a command made, and has a tab only while that is the latest list.
constexpr bool isList(View view)
{
    return view >= View::Similar;
}

} // namespace kindred
