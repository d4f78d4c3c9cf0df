#pragma once

#include "pipeline/trainingset.h"

namespace kindred {

/// The checkpoint of a network's training: one file in the cache, named by all that decides the
/// result. So the same request finds it again, and no other does.
class TrainingCheckpoint {
public:
    TrainingCheckpoint(const Run& run, const TrainingSet& set);

    /// Where it stands, without tensors. Empty if there is none, or it is past the run's end.
    std::optional<TrainingState> peek() const;
    /// With tensors. The run gets back its plots and rounds so far.
    std::optional<TrainingState> load(Run& run) const;
    /// Whether it holds more training than a run that is cut short would put in its place.
    bool isAhead() const;
    Result<> save(const TrainingState& state, const Run& run) const;
    void remove() const;

private:
    QString m_path;
    int m_leastStep;
    int m_mostStep;
};

} // namespace kindred
