#pragma once

#include "base/job.h"
#include "platform/foldernotifier.h"
#include "project/watchledger.h"

#include <QDeadlineTimer>
#include <QSet>

#include <list>

namespace kindred {

/// The files under a watched folder that its record lacks, in the order in which they came.
class Inbox {
public:
    /// Unless it `follows` the folder, it lists it just once.
    Inbox(WatchLedger ledger, const Watch& watch, bool follows);

    /// Takes in what has come. If `idle`, it first waits a moment for that.
    Result<> look(bool idle, const Job& job);
    /// The next few files that nobody writes any more. A clip or a stack comes alone. They stay
    /// here until the record has them.
    Result<QList<ArrivedFile>> ready();
    /// For a file that could not be read. True while it may yet be completed, and it is then held
    /// back.
    bool holdBack(const ArrivedFile& file);

    qsizetype size() const { return m_paths.size(); }
    /// Whether some file waits only to have been quiet for long enough.
    bool expectsMore() const;

private:
    struct Waiting {
        ArrivedFile file;
        /// When it was last changed, as well as that is known, in nanoseconds since 1970.
        qint64 changed = 0;
        /// Whether it has been seen to change, or to be open.
        bool restless = false;
        bool unreadable = false;
    };

    Result<> sweep(const Job& job);
    /// Adds what is new under each of `paths` that is a folder, and each that is a new file.
    Result<> gather(QStringList paths, const Job& job);
    Result<> addFiles(const QStringList& paths, QList<ArrivedFile>& fresh) const;
    /// Tells of a failure, once for each path.
    void complain(const QString& path, const Result<>& outcome, const Job& job);
    void enqueue(QList<ArrivedFile> fresh);
    bool enters(const QString& folder, QSet<QString>& linked);
    /// Brings it up to date with `stamp`.
    bool isReady(Waiting& waiting, const FileStamp& stamp) const;
    std::list<Waiting>::iterator drop(std::list<Waiting>::iterator waiting);

    WatchLedger m_ledger;
    qint64 m_watch;
    QString m_root;
    bool m_follows;
    FolderNotifier m_notifier;
    /// Whether the kernel tells of every change, so that no further sweep is needed.
    bool m_hearsAll = false;
    QDeadlineTimer m_nextSweep{0};
    quint64 m_rootInode = 0;
    QSet<QString> m_complainedOf;
    std::list<Waiting> m_waiting;
    QSet<QString> m_paths;
};

} // namespace kindred
