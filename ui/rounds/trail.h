#pragma once

#include "session/runs.h"

#include <QWidget>

class QLabel;

namespace kindred {

class ThumbnailSupply;

class PictureRow;
class ScoreLine;

/// How one image got its pseudo-label: its score in each round, the round in which it joined a
/// side, and the chain of neighbors that led to it.
class Trail : public QWidget {
    Q_OBJECT

public:
    Trail(const Runs& runs, ThumbnailSupply& supply);

    /// Hides itself if the run on show has no history of the image.
    void showImage(ItemId item);

private:
    const Runs* m_runs;
    ScoreLine* m_scores;
    QLabel* m_joined;
    PictureRow* m_chain;
};

} // namespace kindred
