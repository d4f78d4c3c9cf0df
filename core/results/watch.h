#pragma once

// What a watch keeps: its images, its events and where it stands.

#include "compute/drift/changetest.h"
#include "compute/drift/trail.h"
#include "platform/filestamp.h"

#include <QJsonObject>
#include <QMap>

namespace kindred {

constexpr qint64 kDefaultImagesPerFalseAlarm = 100'000;
constexpr qint64 kMinImagesPerFalseAlarm = 100;

struct WatchSettings {
    /// For a Drift model.
    qint64 imagesPerFalseAlarm = kDefaultImagesPerFalseAlarm;
    /// After so many seconds without a file, there is an alarm. 0 for never.
    qint64 silence = 0;

    /// From the words that a person typed. An empty one stands for the default.
    static Result<WatchSettings> parse(const QString& imagesPerFalseAlarm, const QString& silence);

    bool operator==(const WatchSettings&) const = default;
};

/// One state of a file. The same name with another size or time is another arrival.
struct ArrivedFile {
    /// From the watched folder.
    QString path;
    FileStamp stamp{};
};

/// One image of a watch, and what became of it.
struct Arrival {
    ArrivedFile file;
    /// As `Fragment::suffix`.
    QString fragment{};
    /// Why it was skipped. All that follows is then empty.
    QString problem{};
    /// Its place among the scored images, from 1, and that of its group's first.
    qint64 number = 0;
    qint64 group = 0;
    double score = 0;
    double pValue = 0;
    bool flagged = false;
    QStringList classes{};
    /// Both as they stood after this image.
    double evidence = 0;
    qint64 flaggedSoFar = 0;

    QString path() const { return file.path + fragment; }
};

/// Images of a stream that a person has accepted as the new usual.
struct AcceptedChange {
    Matrix features{};
    /// Empty without patches.
    std::vector<float> heats{};
    GroupIds groups{};
};

/// Where a watch stands. Its times are in seconds since 1970.
struct WatchState {
    WatchSettings settings{};
    /// Empty unless the model is Drift's.
    std::optional<ChangeState> test{};
    qint64 images = 0;
    qint64 flagged = 0;
    qint64 skipped = 0;
    /// When the last file came, or else when the watch began.
    qint64 lastArrival = 0;
    bool silent = false;
    /// The folders whose camera is frozen, each with the time of its last file.
    QMap<QString, qint64> frozen{};
    /// The numbers under which the project keeps the accepted changes, oldest first.
    QList<qint64> accepted{};

    /// Of the alarms that stand: "drift", "outlying", "frozen" or "silent".
    QStringList alarmCauses() const;
};

/// A model at work on a folder.
struct Watch {
    qint64 id = 0;
    QString folder;
    QString model;
    /// Rises with each change, by which a writer notices another.
    qint64 revision = 0;
    WatchState state{};
};

/// Something that a watch reports. docs/watch.md lists the keys of each kind.
struct WatchEvent {
    qint64 id = 0;
    QJsonObject json;

    /// `more` gets the kind, the time and the folder.
    static QJsonObject make(const QString& kind, const Watch& watch, QJsonObject more);

    QString kind() const;
    /// Whether it is about a single image. Such an event is not kept once it has been reported.
    bool isOfImage() const;
};

/// "2027-01-01T08:00:00Z".
QString utcText(qint64 seconds);

} // namespace kindred
