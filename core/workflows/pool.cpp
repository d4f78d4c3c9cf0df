#include "workflows/pool.h"

#include "base/errors.h"
#include "base/locations.h"
#include "images/scanner.h"
#include "workflows/embed.h"

using namespace Qt::StringLiterals;

namespace kindred {

using Reasons = QMap<QString, QString>;

Pool::Pool(JobRunner& jobs, FileHashes& hashes)
    : m_jobs(&jobs), m_hashes(&hashes), m_newlySkipped(std::make_shared<Mailbox<Reasons>>())
{
    connect(&jobs, &JobRunner::tick, this, &Pool::collectSkipped);
}

void Pool::setRoots(const QStringList& roots)
{
    if (roots == this->roots()) {
        return;
    }
    m_folders.removeIf([&](const Folder& folder) {
        const bool gone = !roots.contains(folder.root);
        if (gone) {
            m_jobs->stop(folder.scan);
        }
        return gone;
    });
    for (const QString& root : roots) {
        if (!this->roots().contains(root)) {
            scan(m_folders.emplaceBack(root));
        }
    }
    setSkipped(m_skipped);
    Q_EMIT changed();
    embed();
}

void Pool::clear()
{
    setRoots({});
    m_held = false;
}

void Pool::scan(Folder& folder)
{
    // Answers name their job, so that those for a folder that has since gone are dropped.
    const auto id = std::make_shared<JobRunner::Id>();
    const auto append = [this, id](const QStringList& images) {
        if (Folder* target = scannedBy(*id)) {
            target->images << images;
            Q_EMIT changed();
        }
    };
    const auto work = [this, append, root = folder.root](const Job& job) {
        return scanFolder(root, job, [&](const QStringList& images) {
            QMetaObject::invokeMethod(this, [=] { append(images); }, Qt::QueuedConnection);
        });
    };
    const auto done = [this, id](const Result<Scan>& result) {
        Folder* target = scannedBy(*id);
        if (target == nullptr) {
            return;
        }
        target->scan = 0;
        const QString root = target->root;
        Q_EMIT changed();
        if (!result && result.error().kind == Error::Kind::Stopped) {
            Q_EMIT problem(u"The scan of %1 was stopped, so some of its images are missing. Rescan "
                           "to find them."_s.arg(root));
            return;
        }
        if (!result) {
            Q_EMIT scanFailed(root, messageOf(result.error()));
        } else if (const QString warning = result->warning(); !warning.isEmpty()) {
            Q_EMIT problem(warning);
        }
        embed();
    };
    folder.scan = *id = m_jobs->start<Scan>(JobRunner::Lane::Files, work, done);
}

Pool::Folder* Pool::scannedBy(JobRunner::Id id)
{
    const auto folder = std::ranges::find(m_folders, id, &Folder::scan);
    return folder == m_folders.end() ? nullptr : &*folder;
}

void Pool::setEncoder(const EncoderChoice& encoder)
{
    if (std::exchange(m_encoder, encoder) != encoder) {
        embed();
    }
}

void Pool::embed()
{
    m_jobs->stop(std::exchange(m_embedding, 0));
    m_embedded = false;
    Q_EMIT embeddedChanged();
    const QStringList paths = images();
    if (m_held || scanning() || paths.isEmpty()) {
        return;
    }
    const auto id = std::make_shared<JobRunner::Id>();
    const auto work = [paths, choice = m_encoder, hashes = m_hashes,
                       skipped = skipReporter()](const Job& job) {
        return embedFiles({paths, choice}, *hashes, job, skipped);
    };
    const auto done = [this, id](const Result<EmbedOutcome>& result) {
        if (*id != m_embedding) {
            return;
        }
        if (result) {
            m_embedded = true;
            setSkipped(result->skipped);
            Q_EMIT embeddedChanged();
        } else if (result.error().kind != Error::Kind::Stopped) {
            Q_EMIT problem(messageOf(result.error()));
        }
    };
    m_embedding = *id = m_jobs->start<EmbedOutcome>(JobRunner::Lane::Heavy, work, done);
}

void Pool::holdEmbedding()
{
    m_held = true;
    m_jobs->stop(std::exchange(m_embedding, 0));
}

QStringList Pool::roots() const
{
    QStringList roots;
    std::ranges::transform(m_folders, std::back_inserter(roots), &Folder::root);
    return roots;
}

QStringList Pool::images() const
{
    QStringList images;
    for (const Folder& folder : m_folders) {
        images << folder.images;
    }
    return images;
}

qsizetype Pool::imageCount() const
{
    qsizetype count = 0;
    for (const Folder& folder : m_folders) {
        count += folder.images.size();
    }
    return count;
}

bool Pool::holds(const QString& path) const
{
    return std::ranges::any_of(m_folders,
                               [&](const Folder& folder) { return isInside(path, folder.root); });
}

bool Pool::scanning() const
{
    return std::ranges::any_of(m_folders, [](const Folder& folder) { return folder.scan != 0; });
}

Embedder::Skipped Pool::skipReporter() const
{
    return [box = m_newlySkipped](const QString& path, const QString& reason) {
        box->update([&](Reasons& reasons) { reasons.insert(path, reason); });
    };
}

void Pool::collectSkipped()
{
    if (Reasons reasons = m_newlySkipped->take(); !reasons.isEmpty()) {
        reasons.insert(m_skipped);
        setSkipped(reasons);
    }
}

void Pool::setSkipped(const Reasons& skipped)
{
    m_skipped = skipped;
    m_skipped.removeIf([this](Reasons::iterator entry) { return !holds(entry.key()); });
    Q_EMIT skippedChanged();
}

} // namespace kindred
