#pragma once

#include "project/watchledger.h"
#include "watch/streamreference.h"
#include "watch/streamscorer.h"

namespace kindred {

/// Judges the images of one step of a watch in turn, and collects what they add to its record.
class StepWriter {
public:
    struct Rules {
        const SavedModel* model = nullptr;
        /// Null unless the model is Drift's.
        const StreamReference* reference = nullptr;
        /// As in `ApplyRequest`.
        std::optional<double> falseFlags{};
        /// Whether an image that is not flagged has an event too.
        bool reportsAll = false;
    };

    StepWriter(WatchLedger ledger, const Watch& watch, const Rules& rules)
        : m_ledger(std::move(ledger)), m_rules(rules), m_step{watch}
    {
    }

    /// `paths` are the file's images.
    Result<> addFile(const ArrivedFile& file, const QStringList& paths,
                     const QList<StreamImage>& images);
    /// Raises an alarm if no file has come for too long, or ends one that the settings no longer
    /// call for.
    void checkSilence();

    const WatchStep& step() const { return m_step; }

private:
    WatchState& state() { return m_step.watch.state; }
    void addEvent(const QString& kind, const QJsonObject& more);
    void endAlarm(const QString& cause, const QString& message);
    Result<> addImage(Arrival arrival, const StreamImage& image, bool startsFile);
    /// Gives the arrival its p-value, its group and its evidence, and returns its logit.
    Result<float> judgeDrift(Arrival& arrival, const StreamImage& image, bool startsFile);
    Result<> reportAlarms(const QString& folder, bool wasAlarmed);
    /// `sentence` takes the path of the image with which it `began`.
    Result<> raiseAlarm(const QString& cause, qint64 began, const QString& sentence);

    WatchLedger m_ledger;
    Rules m_rules;
    WatchStep m_step;
};

} // namespace kindred
