#pragma once

#include "compute/result.h"
#include "dataset/marks.h"

namespace kindred {

/// A part of each class folder, in the order of the files' names.
struct Split {
    /// An image set, and maybe a folder within it: "cifar10/train".
    QString folder;
    double from = 0;
    double to = 1;
    /// Whether numbers in the names go by their value.
    bool byNumber = false;
};

/// A task in the Dist-PU paper's protocol: the labeled positives stay in the pool, the prior is
/// given, and the measures come from other images.
struct PaperSpec {
    /// As the published table has it.
    QString name;
    Split train;
    Split test;
    QStringList wanted;
    qsizetype labeled = 0;
};

PaperSpec fashionSpec();
PaperSpec cifarSpec();
PaperSpec alzheimerSpec();

/// The same with `share` of the training images, and `labeled` positives.
PaperSpec subsetOf(PaperSpec spec, double share, qsizetype labeled);
/// The last sixth of the training images takes the place of the test images.
PaperSpec forValidation(PaperSpec spec);

struct PaperSet {
    Items pool;
    Items test;
    /// For both.
    Labels truth;
    qsizetype labeled = 0;

    static Result<PaperSet> of(const PaperSpec& spec);

    double prior() const;
    /// Drawn at random from the pool's positives.
    Items picks(std::uint64_t seed) const;
};

} // namespace kindred
