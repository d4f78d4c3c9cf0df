#pragma once

#include "compute/matrix.h"
#include "features/checkpoint.h"

#include <QProcess>

namespace kindred {

/// transformers in fp32, in the Python that KINDRED_PYTHON names.
class Peer {
public:
    struct Answer {
        Matrix features;
        /// In the model alone, with the pixels already in memory.
        double seconds = 0;
    };

    Peer();
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    ~Peer();

    Result<Answer> embed(const Checkpoint& checkpoint, const QStringList& files, int batch);

private:
    QProcess m_process;
};

/// The lowest cosine between two matrices' rows.
double lowestCosine(const Matrix& a, const Matrix& b);

} // namespace kindred
