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

ExportFlow::ExportFlow(Workspace& workspace, Banner& banner, QObject* parent)
    : QObject(parent), m_workspace(&workspace), m_banner(&banner)
{
    connect(&workspace.jobs(), &JobRunner::tick, this, &ExportFlow::advance, Qt::QueuedConnection);
    connect(&workspace.runs(), &Runs::finished, this, &ExportFlow::keepThreshold);
    connect(&workspace.runs(), &Runs::shownChanged, this,
            [this] { m_banner->withdrawOffer(kAsItIs); });
    connect(&workspace, &Workspace::taskChanged, this,
            [this] { drop(u"it was meant for what was open before"_s); });
}

void ExportFlow::start(const ExportRequest& request)
{
    if (!m_banner->check(
            m_workspace->book().followContentNow(m_workspace->explorer().wholeCatalog()))) {
        return;
    }
    const bool folderMissing =
        std::ranges::any_of(m_workspace->pool().folders(), &Pool::Folder::missing);
    if (!request.needsRun() || !isOutdated() || folderMissing) {
        write(request);
    } else if (m_workspace->settings().encoder.trainsNetwork() && !m_workspace->runs().running()) {
        m_banner->offer(
            u"The network on show is older than your labels, so nothing was exported. Run again first, which takes them in."_s,
            kAsItIs, [this, request] {
                m_banner->withdrawOffer(kAsItIs);
                write(request);
            });
    } else {
        m_waiting << request;
        Q_EMIT announced(u"The export waits for scores that take in your latest labels."_s);
        advance();
    }
}

bool ExportFlow::isOutdated() const
{
    const Runs& runs = m_workspace->runs();
    return runs.shown() != nullptr && !runs.wasChosen() &&
           isOlderThanLabels(*runs.shown(), m_workspace->book().marks());
}

void ExportFlow::advance()
{
    const Runs& runs = m_workspace->runs();
    if (m_waiting.isEmpty() || runs.running() || runs.retraining() ||
        m_workspace->recallGoal().settling() || m_workspace->pool().scanning()) {
        return;
    }
    if (std::exchange(m_ranAgain, false)) {
        drop(u"the run that would have taken in your labels did not finish"_s);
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
    const Run& shown = *m_workspace->runs().shown();
    const bool byHand =
        shown.threshold != shown.ownThreshold && !m_workspace->recallGoal().recall();
    m_threshold = byHand ? std::optional(shown.threshold) : std::nullopt;
    m_ranAgain = m_banner->check(m_workspace->run());
    if (!m_ranAgain) {
        drop(u"its scores would be older than your labels"_s);
    }
}

void ExportFlow::keepThreshold()
{
    Runs& runs = m_workspace->runs();
    if (!m_ranAgain || runs.shown()->ending == Ending::Stopped) {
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
        m_banner->add(u"Nothing was exported, since %1."_s.arg(why));
    }
}

void ExportFlow::write(const ExportRequest& request)
{
    // A run that cannot be saved, on a full disk say, can still be exported.
    if (request.needsRun()) {
        m_banner->check(m_workspace->runs().keep());
    }
    auto findings = m_workspace->findings();
    if (!findings) {
        m_banner->add(messageOf(findings.error()));
        return;
    }
    if (request.needsRun() && isOutdated() &&
        std::ranges::any_of(m_workspace->pool().folders(), &Pool::Folder::missing)) {
        m_banner->add(findings->warnOfMissingFolder());
    }
    auto figures = request.needsPlots() ? drawFigures(*findings) : QList<Figure>();
    ++m_writing;
    m_workspace->jobs().start<Exported>(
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
                                        ? u"The export was stopped, and wrote nothing."_s
                                        : messageOf(exported.error()));
            }
        });
}

} // namespace kindred
