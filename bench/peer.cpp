#include "bench/peer.h"

#include "base/errors.h"
#include "platform/locations.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <numeric>

using namespace Qt::StringLiterals;

namespace kindred {

Peer::Peer(const QString& script)
{
    m_process.start(qEnvironmentVariable("KINDRED_PYTHON", u"python3"_s), {installedPath(script)});
}

Peer::~Peer()
{
    m_process.kill();
    m_process.waitForFinished();
}

Result<QJsonObject> Peer::ask(const QJsonObject& request)
{
    m_process.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\n');
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(-1)) {
            return fail(
                "The peer did not answer. Set KINDRED_PYTHON to a Python with torch, "
                "transformers, Pillow, and scikit-learn. For embed it needs OpenVINO, NNCF and "
                "onnxruntime, for defects-peer anomalib, and for watch-delay alibi-detect. %1",
                QString::fromUtf8(m_process.readAllStandardError().right(1000)));
        }
    }
    return QJsonDocument::fromJson(m_process.readLine()).object();
}

Result<Peer::Answer> Peer::embed(const PretrainedModel& pretrained, const QStringList& files,
                                 const QJsonObject& more)
{
    QJsonObject request{{u"folder"_s, QFileInfo(pretrained.weightsPath).absolutePath()},
                        {u"block"_s, pretrained.config.block},
                        {u"class_token"_s, pretrained.config.pooling != Pooling::PatchMean},
                        {u"patch_mean"_s, pretrained.config.pooling != Pooling::ClassToken},
                        {u"files"_s, QJsonArray::fromStringList(files)}};
    for (const QString& key : more.keys()) {
        request[key] = more[key];
    }
    TRY_ASSIGN(const auto reply, ask(request));
    const QJsonObject& json = reply;
    Answer answer{{}, json["seconds"_L1].toDouble(), json["setting"_L1].toString()};
    for (const auto& row : json["features"_L1].toArray()) {
        std::vector<float> values;
        for (const auto& value : row.toArray()) {
            values.push_back(static_cast<float>(value.toDouble()));
        }
        answer.features.append(values);
    }
    return answer;
}

double lowestCosine(const Matrix& a, const Matrix& b)
{
    if (a.rows == 0 || a.rows != b.rows || a.cols != b.cols) {
        return -1;
    }
    const auto dot = [](std::span<const float> x, std::span<const float> y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
    };
    double lowest = 1;
    for (std::int64_t i = 0; i < a.rows; ++i) {
        const double cosine =
            dot(a.row(i), b.row(i)) / std::sqrt(dot(a.row(i), a.row(i)) * dot(b.row(i), b.row(i)));
        lowest = std::min(lowest, std::isnan(cosine) ? -1 : cosine);
    }
    return lowest;
}

} // namespace kindred
