#pragma once

#include "dataset/lists/detections.h"
#include "report/chosenimages.h"

#include <QRect>

namespace kindred {

/// A box in an exported image.
struct FoundBox : Detection {
    enum class Source : std::uint8_t { Person, Detector, HeatMap };

    Source source = Source::Person;
    /// What it is taken to show. Empty for a detection that is not believed, or in an image that is
    /// not positive.
    QList<ChosenImage::Prediction> predictions{};
};

/// Those that the run was given, which may be none. Blocks.
Result<Detections> detectionsOf(const Findings& findings);

/// For each image, the boxes that a person drew, or else a detector's, or else for a positive one
/// the hottest part of its heat map. It may have none. Blocks.
Result<QList<QList<FoundBox>>> findBoxes(const Findings& findings, const Detections& detections,
                                         const QList<ChosenImage>& images, const Job& job);

/// The cells that are joined to the hottest one, and are at least half as far above the median.
QRect hottestRegion(const Matrix& heat);

} // namespace kindred
