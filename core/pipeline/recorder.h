#pragma once

#include "pipeline/trainingset.h"

namespace kindred {

/// Writes what training reports into a run: its scores, plots and history.
class Recorder {
public:
    /// Both must outlive this.
    Recorder(const TrainingSet& set, Run& run);

    void addStep(const Trained& soFar);
    Result<> finish(Trained trained);

private:
    void showScores(const Trained& trained);
    void addJoins(const Step& step);
    /// Copies of the reference had no part in training, so the finished model scores them.
    Result<> scoreCopies();

    const TrainingSet* m_set;
    Run* m_run;
    /// The bank that each row is in.
    std::vector<Label> m_sides;
};

} // namespace kindred
