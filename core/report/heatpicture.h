#pragma once

#include "pipeline/heatmapper.h"
#include "report/imageexport.h"

class QImage;
class QPainter;

namespace kindred {

/// Lays the map over an upright image that is drawn in `picture`.
void paintHeatMap(QPainter& painter, const QRectF& picture, const HeatMap& map);

/// A copy of `image` with the map over it.
QImage withHeatMap(const QImage& image, const HeatMap& map);

/// Fills `folder` with a picture of each image's map, and with maps.csv. Returns how many it wrote.
Result<qsizetype> writeHeatMaps(const QString& folder, const Run& run,
                                const QList<ChosenImage>& images, const Job& job);

} // namespace kindred
