#pragma once

// Several methods on the same labels, ranked without any negative.

#include "pipeline/learn.h"

namespace kindred {

/// Runs `method` on the request. It keeps the request's options only if it is the request's own
/// method. The run has no model and no rounds. Blocks.
Result<Run> tryMethod(LearnRequest request, const QString& method, const MethodRegistry& methods,
                      FileHashes& hashes, const Job& job);

struct Standing {
    /// Its index among the runs.
    qsizetype run = 0;
    /// Estimated from the held-out examples, with its standard error.
    double auc = 0;
    double error = 0;
    /// Whether it is over two standard errors behind the first, example by example.
    bool clearlyBehind = false;
};

/// Best first, by the mean rank in the pool of the examples that a model did not see. That order
/// does not depend on the prior. Runs with no estimate are left out.
QList<Standing> standingsOf(const QList<Run>& runs);

} // namespace kindred
