#pragma once

#include "compute/matrix.h"
#include "features/pretrainedmodel.h"

#include <QJsonObject>
#include <QProcess>

namespace kindred {

/// A script that answers requests, in the Python that KINDRED_PYTHON names. The usual one runs
/// transformers in fp32.
class Peer {
public:
    struct Answer {
        Matrix features;
        /// In the model alone, with the pixels already in memory.
        double seconds = 0;
        /// How it was run, where the peer had a choice.
        QString setting{};
    };

    explicit Peer(const QString& script = QStringLiteral("peer.py"));
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    ~Peer();

    Result<QJsonObject> ask(const QJsonObject& request);
    /// `more` is added to the request.
    Result<Answer> embed(const PretrainedModel& pretrained, const QStringList& files,
                         const QJsonObject& more = {});

private:
    QProcess m_process;
};

/// The lowest cosine between two matrices' rows.
double lowestCosine(const Matrix& a, const Matrix& b);

} // namespace kindred
