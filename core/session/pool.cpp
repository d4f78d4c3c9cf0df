#include "session/pool.h"

#include "base/errors.h"
#include "dataset/scanner.h"
#include "features/npy.h"
#include "pipeline/embed.h"
#include "platform/filestamp.h"
#include "platform/paths.h"

#include <Qt>

namespace kindred {

namespace {

using Reasons = QMap<QString, QString>;

struct Finished {
    std::shared_ptr<const EmbeddedPool> pool;
    Reasons skipped{};
    QString warning{};

    static Finished of(const EmbeddedPool& pool)
    {
        return {std::make_shared<EmbeddedPool>(pool), pool.skipped(), pool.source->trim()};
    }
};

QList<std::pair<qint64, qint64>> stampsOf(const QList<FeatureFile>& files)
{
    QList<std::pair<qint64, qint64>> stamps;
    for (const FeatureFile& file : files) {
        for (const FileStamp& stamp :
             {FileStamp::of(file.path), FileStamp::of(rowListFor(file.path))}) {
            stamps.emplaceBack(stamp.size, stamp.changed);
        }
    }
    return stamps;
}

} // namespace

Pool::Pool(JobRunner& jobs, FileHashes& hashes)
    : m_jobs(&jobs), m_hashes(&hashes), m_post(std::make_shared<Post>()),
      m_newlySkipped(std::make_shared<Mailbox<Reasons>>())
{
    connect(&jobs, &JobRunner::tick, this, &Pool::collect);
}

void Pool::setRoots(const QStringList& roots)
{
    if (std::ranges::is_permutation(roots, this->roots())) {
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
    m_images.reset();
    setSkipped(m_skipped);
    Q_EMIT changed();
    restart();
}

void Pool::clear()
{
    setRoots({});
}

void Pool::scan(Folder& folder)
{
    // Answers name their job, so that those for a folder that has since gone are dropped.
    const auto id = std::make_shared<JobRunner::Id>();
    const auto append = [this, id](const Items& images) {
        if (Folder* target = scannedBy(*id)) {
            m_images.reset();
            target->images << images;
            Q_EMIT changed();
        }
    };
    const auto work = [this, append, root = folder.root](const Job& job) {
        return scanFolder(root, job, [&](const Items& images) {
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
        const bool halted = !result && result.error().kind == Error::Kind::Stopped;
        target->missing = !result && !halted;
        target->whole = !halted;
        target->passedOver = result ? result->passedOver : PassedOver();
        if (target->missing && !target->images.isEmpty()) {
            target->images.clear();
            m_images.reset();
            Q_EMIT relisted();
        }
        Q_EMIT changed();
        if (halted) {
            Q_EMIT problem(tr("The scan of %1 was stopped, so some of its images are missing. "
                              "Rescan to find them.")
                               .arg(root));
            return;
        }
        if (!result) {
            Q_EMIT scanFailed(root, messageOf(result.error()));
        } else if (const QString warning = result->passedOver.warning(); !warning.isEmpty()) {
            Q_EMIT problem(warning);
        }
        Q_EMIT needsEmbedding();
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
        m_featureStamps = stampsOf(encoder.featureFiles);
        restart();
    }
}

void Pool::followFeatureFiles()
{
    if (const auto stamps = stampsOf(m_encoder.featureFiles);
        std::exchange(m_featureStamps, stamps) != stamps) {
        restart();
    }
}

void Pool::update(const QList<FolderState>& states)
{
    const bool paused = !m_embedded && !embedding() && imageCount() > 0;
    bool relist = false;
    for (qsizetype i = 0; i < states.size(); ++i) {
        Folder& folder = m_folders[i];
        const FolderState& state = states[i];
        folder.images = state.scan.images;
        relist = relist || state.changes.any();
        if (std::exchange(folder.passedOver, state.scan.passedOver) != state.scan.passedOver) {
            Q_EMIT skippedChanged();
        }
        if (!std::exchange(folder.missing, !state.problem.isEmpty()) && folder.missing) {
            Q_EMIT scanFailed(folder.root, state.problem);
        }
    }
    if (relist) {
        m_images.reset();
        setSkipped({});
        Q_EMIT relisted();
        Q_EMIT changed();
        paused ? forgetEmbedding() : restart();
    }
}

void Pool::forgetEmbedding()
{
    m_jobs->stop(std::exchange(m_embedding, 0));
    m_post = std::make_shared<Post>();
    setSoFar(nullptr, false);
}

void Pool::restart()
{
    forgetEmbedding();
    Q_EMIT needsEmbedding();
}

void Pool::setSoFar(std::shared_ptr<const EmbeddedPool> soFar, bool whole)
{
    m_soFar = std::move(soFar);
    m_embedded = whole;
    Q_EMIT embeddedChanged();
}

void Pool::resume()
{
    if (m_embedded || embedding() || scanning() || imageCount() == 0) {
        return;
    }
    m_post->urgent.put(m_labeled + m_visible + m_likely);
    const auto id = std::make_shared<JobRunner::Id>();
    const auto work = [items = images(), choice = m_encoder, hashes = m_hashes, post = m_post,
                       skipped = skipReporter()](const Job& job) -> Result<Finished> {
        Job telling = job;
        telling.tell = [&](const QString& sentence) { post->notice.put(sentence); };
        TRY_ASSIGN(const ReadySource ready,
                   readySource(choice, FileSample(items), *hashes, telling,
                               [&](const RangeSurvey& survey) { post->survey.put(survey); }));
        const auto publish = [&](EmbeddedPool soFar) {
            post->soFar.put(std::make_shared<EmbeddedPool>(std::move(soFar)));
        };
        return embedPool(items, ready, job, {skipped, [&] { return post->urgent.take(); }}, publish)
            .transform(Finished::of);
    };
    const auto done = [this, id](const Result<Finished>& result) {
        if (*id != m_embedding) {
            return;
        }
        m_embedding = 0;
        collectSurvey();
        if (!result) {
            if (result.error().kind != Error::Kind::Stopped) {
                Q_EMIT problem(messageOf(result.error()));
            }
            return;
        }
        setSkipped(result->skipped);
        setSoFar(result->pool, true);
        if (!result->warning.isEmpty()) {
            Q_EMIT problem(result->warning);
        }
    };
    m_embedding = *id = m_jobs->start<Finished>(JobRunner::Lane::Heavy, work, done);
}

void Pool::preferVisible(const Items& items)
{
    if (std::exchange(m_visible, items) != items && embedding()) {
        m_post->urgent.put(m_labeled + m_visible + m_likely);
    }
}

void Pool::preferLabeled(const Items& items)
{
    m_labeled = items;
    if (embedding()) {
        m_post->urgent.put(m_labeled + m_visible + m_likely);
    }
}

void Pool::preferLikely(const Items& items)
{
    m_likely = items;
    if (embedding()) {
        m_post->urgent.put(m_labeled + m_visible + m_likely);
    }
}

void Pool::pause()
{
    m_jobs->stop(std::exchange(m_embedding, 0));
}

QStringList Pool::roots() const
{
    QStringList roots;
    std::ranges::transform(m_folders, std::back_inserter(roots), &Folder::root);
    return roots;
}

const Items& Pool::images() const
{
    if (!m_images) {
        m_images = m_folders.value(0).images;
        for (const Folder& folder : m_folders.mid(1)) {
            *m_images << folder.images;
        }
    }
    return *m_images;
}

qsizetype Pool::imageCount() const
{
    qsizetype count = 0;
    for (const Folder& folder : m_folders) {
        count += folder.images.size();
    }
    return count;
}

bool Pool::holds(const ItemId item) const
{
    return std::ranges::any_of(m_folders,
                               [&](const Folder& folder) { return isInside(item, folder.root); });
}

bool Pool::scanning() const
{
    return std::ranges::any_of(m_folders, [](const Folder& folder) { return folder.scan != 0; });
}

PassedOver Pool::passedOver() const
{
    PassedOver all;
    for (const Folder& folder : m_folders) {
        all += folder.passedOver;
    }
    return all;
}

SkipReporter Pool::skipReporter() const
{
    return [box = m_newlySkipped](const ItemId item, const QString& reason) {
        box->update([&](Reasons& reasons) { reasons.insert(item.path(), reason); });
    };
}

void Pool::collectSurvey()
{
    if (const QString notice = m_post->notice.take(); !notice.isEmpty()) {
        Q_EMIT problem(notice);
    }
    if (const auto survey = m_post->survey.take()) {
        if (std::exchange(m_encoder.preparation.rendering.range, survey->range) != survey->range) {
            Q_EMIT rangeChosen();
        }
        for (const QString& warning : survey->warnings) {
            Q_EMIT problem(warning);
        }
    }
}

void Pool::collect()
{
    collectSurvey();
    if (auto soFar = m_post->soFar.take(); soFar && !m_embedded) {
        setSoFar(std::move(soFar), false);
    }
    if (Reasons reasons = m_newlySkipped->take(); !reasons.isEmpty()) {
        reasons.insert(m_skipped);
        setSkipped(reasons);
    }
}

void Pool::setSkipped(const Reasons& skipped)
{
    m_skipped = skipped;
    m_skipped.removeIf([this](Reasons::iterator entry) { return !holds(ItemId::of(entry.key())); });
    Q_EMIT skippedChanged();
}

} // namespace kindred
