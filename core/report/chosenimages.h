#pragma once

// The images that an export takes, each with what has been decided about it.

#include "report/findings.h"
#include "report/outputs.h"

namespace kindred {

struct ChosenImage {
    /// A class, or a side such as "wanted".
    struct Prediction {
        QString name;
        std::optional<double> confidence{};
    };

    ItemId item;
    /// Empty if the run has none.
    ContentHash hash{};
    std::optional<double> score{};
    /// Whether it is wanted, shifted or of a class, and whether a person's label decided that.
    bool positive = false;
    bool labeled = false;
    /// Empty if nothing decides it. Only classes that overlap make more than one.
    QList<Prediction> predictions{};

    QString decider() const { return labeled ? QStringLiteral("person") : QStringLiteral("model"); }
};

/// Best first. Images that were labeled or selected but have no score come last.
QList<ChosenImage> chooseImages(const Findings& findings, Which which, const Items& selection);

/// The names that predictions may have. The first is that of all that is not positive.
QStringList predictionNames(const Findings& findings);

/// A positive prediction's name for other programs. In Find that is the concept's, if it has one.
QString keywordFor(const Findings& findings, const QString& prediction);

} // namespace kindred
