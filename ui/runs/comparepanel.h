#pragma once

#include "results/runcompare.h"
#include "ui/gallery/gallerymodel.h"
#include "ui/widgets/banner.h"

class QComboBox;
class QTableWidget;

namespace kindred {

/// Two runs' options, labels and figures side by side. The gallery gets the images that flipped.
class ComparePanel : public QWidget {
    Q_OBJECT

public:
    ComparePanel(Runs& runs, JobRunner& jobs, Banner& banner);

    /// Saves the run on show, and sets it beside the one before.
    void start();

Q_SIGNALS:
    void flipsChosen(const GalleryModel::List& list);
    /// One of the two runs is no longer in the list of runs.
    void ended();

private:
    void listRuns();
    void dropDeletedRuns();
    void compare();
    void showSheets(const std::array<RunSheet, 2>& sheets);

    Runs* m_runs;
    Banner* m_banner;
    LatestJob m_job;
    std::array<QComboBox*, 2> m_choices;
    QTableWidget* m_table;
    QComboBox* m_direction;
    /// What the second run gained, and what it lost.
    std::array<GalleryModel::List, 2> m_flips;
};

} // namespace kindred
