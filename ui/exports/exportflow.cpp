#include "ui/exports/exportflow.h"

#include "base/errors.h"
#include "report/exporter.h"
#include "ui/charts/figures.h"

#include <QPointer>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kAsItIs = "Export it &as it is"_L1;

} // namespace

ExportFlow::ExportFlow(TaskSession& session, Banner& banner, QObject* parent)
    : QObject(parent), m_session(&session), m_banner(&banner)
{
    connect(&session.project().jobs(), &JobRunner::tick, this, &ExportFlow::advance,
            Qt::QueuedConnection);
    connect(&session.runs(), &Runs::finished, this, &ExportFlow::keepThreshold);
    connect(&session.runs(), &Runs::shownChanged, this,
            [this] { m_banner->withdrawOffer(kAsItIs); });
    connect(&session, &TaskSession::taskChanged, this,
            [this] { drop(tr("it was meant for what was open before")); });
}

void ExportFlow::start(const ExportRequest& request)
{
    if (!m_banner->check(
            m_session->book().followContentNow(m_session->project().explorer().wholeCatalog()))) {
        return;
    }
    const bool folderMissing =
        std::ranges::any_of(m_session->project().pool().folders(), &Pool::Folder::missing);
    if (!request.needsRun() || !isOutdated() || folderMissing) {
        write(request);
    } else if (m_session->settings().encoder.trainsNetwork() && !m_session->runs().running()) {
        m_banner->offer(tr("The network on show is older than your labels, so nothing was "
                           "exported. Run again first, which takes them in."),
                        kAsItIs, [this, request] {
                            m_banner->withdrawOffer(kAsItIs);
                            write(request);
                        });
    } else {
        m_waiting << request;
        Q_EMIT announced(tr("The export waits for scores that take in your latest labels."));
        advance();
    }
}

bool ExportFlow::isOutdated() const
{
    const Runs& runs = m_session->runs();
    return runs.shown() != nullptr && !runs.wasChosen() &&
           isOlderThanLabels(*runs.shown(), m_session->book().marks(), m_session->book().classes());
}

void ExportFlow::advance()
{
    const Runs& runs = m_session->runs();
    if (m_waiting.isEmpty() || runs.running() || runs.retraining() ||
        m_session->recallGoal().settling() || m_session->project().pool().scanning()) {
        return;
    }
    if (std::exchange(m_ranAgain, false)) {
        drop(tr("the run that would have taken in your labels did not finish"));
    } else if (isOutdated()) {
        runAgain();
    } else {
        for (const ExportRequest& request : std::exchange(m_waiting, {})) {
            write(request);
        }
    }
}

void ExportFlow::runAgain()
{
    const Run& shown = *m_session->runs().shown();
    const bool byHand = shown.threshold != shown.ownThreshold && !m_session->recallGoal().recall();
    m_threshold = byHand ? std::optional(shown.threshold) : std::nullopt;
    m_ranAgain = m_banner->check(m_session->run());
    if (!m_ranAgain) {
        drop(tr("its scores would be older than your labels"));
    }
}

void ExportFlow::keepThreshold()
{
    Runs& runs = m_session->runs();
    if (!m_ranAgain || runs.shown()->training.ending == Ending::Stopped) {
        return;
    }
    m_ranAgain = false;
    if (m_threshold) {
        runs.setThreshold(*m_threshold);
        m_banner->check(runs.saveThreshold());
    }
}

void ExportFlow::drop(const QString& why)
{
    m_ranAgain = false;
    if (!std::exchange(m_waiting, {}).isEmpty()) {
        m_banner->add(tr("Nothing was exported, since %1.").arg(why));
    }
}

void ExportFlow::write(const ExportRequest& request)
{
    if (!request.needsRun()) {
        startWriting(request);
        return;
    }
    ++m_writing;
    m_session->runs().keepThen([this, request](const Result<>& kept) {
        --m_writing;
        if (!kept && kept.error().kind == Error::Kind::Stopped) {
            m_banner->add(tr("Nothing was exported, since it was meant for what was open before."));
            return;
        }
        // A run that cannot be saved, on a full disk say, can still be exported.
        m_banner->check(kept);
        startWriting(request);
    });
}

void ExportFlow::startWriting(const ExportRequest& request)
{
    auto findings = m_session->findings();
    if (!findings) {
        m_banner->add(messageOf(findings.error()));
        return;
    }
    if (request.needsRun() && isOutdated() &&
        std::ranges::any_of(m_session->project().pool().folders(), &Pool::Folder::missing)) {
        m_banner->add(findings->warnOfMissingFolder());
    }
    auto figures = request.needsPlots() ? drawFigures(*findings) : QList<Figure>();
    ++m_writing;
    m_session->project().jobs().start<Exported>(
        JobRunner::Lane::Files,
        [=](const Job& job) {
            return exportFindings(
                *findings, request, [&](const Findings&) { return figures; }, job);
        },
        [self = QPointer(this), request](const Result<Exported>& exported) {
            if (!self) {
                return;
            }
            --self->m_writing;
            if (exported) {
                Q_EMIT self->announced(describeExport(exported->firstKey(), exported->first(),
                                                      request.targets.first()));
            } else {
                self->m_banner->add(exported.error().kind == Error::Kind::Stopped
                                        ? tr("The export was stopped, and wrote nothing.")
                                        : messageOf(exported.error()));
            }
        });
}

} // namespace kindred
