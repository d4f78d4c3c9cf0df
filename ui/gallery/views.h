#pragma once

#include "compute/methods/method.h"
#include "compute/priors/cut.h"
#include "dataset/marks.h"

#include <optional>

namespace kindred {

/// The gallery's tabs, in their order.
enum class View : std::uint8_t {
    All,
    Ask,       ///< What is most worth asking in Sort.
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
    Chosen, ///< A cluster, close calls or the images without a class, in Sort.
};

constexpr int kViewCount = std::to_underlying(View::Chosen) + 1;

/// The path through a job. Each stage but the last has its views.
enum class Stage : std::uint8_t { Examples, Review, Check, Export };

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

/// Empty for a list, which shows in the stage that it was made in.
std::optional<Stage> stageOf(View view);

/// It hides scores, and shows every image in the order drawn.
constexpr bool isBlind(View view)
{
    return view == View::Cut || view == View::Prior || view == View::Audit;
}

constexpr bool isQueue(View view)
{
    return view == View::Ask || view == View::Suggested || view == View::Unsure ||
           view == View::Diverse;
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

/// In Sort it is about all classes, where any other view is about the one in focus.
constexpr bool isOfAllClasses(View view)
{
    return view == View::All || view == View::Ask || isList(view);
}

} // namespace kindred
