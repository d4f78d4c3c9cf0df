#pragma once

#include "workflows/intake.h"

namespace kindred {

/// Writes what training reports into a run: its scores, plots and history.
class Recorder {
public:
    /// Both must outlive this.
    Recorder(const Intake& intake, Run& run);

    void addStep(const Trained& soFar);
    Result<> finish(Trained trained);

private:
    void showScores(const Trained& trained);
    void addJoins(const Step& step);
    /// Copies of the reference had no part in training, so the finished model scores them.
    Result<> scoreCopies();

    const Intake* m_intake;
    Run* m_run;
    /// The bank that each row is in.
    std::vector<Label> m_sides;
};

} // namespace kindred
