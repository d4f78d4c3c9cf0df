#include "ui/events/eventspanel.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/groups.h"
#include "results/predictions.h"
#include "ui/charts/chart.h"

#include <QHBoxLayout>
#include <QHeaderView>
#include <QTreeView>

using namespace Qt::StringLiterals;

namespace kindred {

/// A row for each event, which may be hundreds of thousands.
class EventTable : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(kindred::EventTable)

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setEvents(const Run& run, const QList<Event>& events)
    {
        beginResetModel();
        m_run = run;
        m_events = events;
        m_root = events.isEmpty() ? QString() : commonRoot(run.images, {});
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_events.size());
    }
    int columnCount(const QModelIndex&) const override { return m_run.isSort() ? 6 : 5; }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        static const QStringList names{tr("Event"), tr("Start"),      tr("End"),
                                       tr("Hits"),  tr("Best image"), tr("Class")};
        return role == Qt::DisplayRole ? names.value(section) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role != Qt::DisplayRole || !index.isValid()) {
            return {};
        }
        const Event& event = m_events[index.row()];
        return QStringList{
            nameOf(event, m_run, m_root),
            timeText(event.start).replace(u'T', u' '),
            timeText(event.end).section(u'T', 1),
            tr("%1 of %2").arg(countText(event.hits), countText(event.images.size())),
            m_run.images[event.best].item.fileName(),
            event.classes.join(u", "_s)}
            .value(index.column());
    }

private:
    Run m_run;
    QList<Event> m_events;
    QString m_root;
};

EventsPanel::EventsPanel(TaskSession& session)
    : m_session(&session), m_rows(new EventTable(this)),
      m_plots{
          new Chart("timePlot",
                    tr("Events with a hit, by when they began. Click a bar to see its images.")),
          new Chart("hourPlot", tr("Events with a hit, by the hour in which they began. Click a "
                                   "bar to see its images.")),
          new Chart("folderPlot",
                    tr("Events with a hit in each folder. Click a bar to see its images."))},
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    auto* table = new QTreeView;
    table->setObjectName("events");
    table->setAccessibleName(tr("Events"));
    table->setModel(m_rows);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setFrameShape(QFrame::NoFrame);
    table->header()->setResizeContentsPrecision(20);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(table, 5);
    for (int plot = 0; plot < kPlots; ++plot) {
        layout->addWidget(m_plots.at(plot), 2);
        connect(m_plots.at(plot), &Chart::clicked, this,
                [this, plot](double x) { choose(m_tally.bins.at(plot).value(qFloor(x))); });
    }
    for (const auto signal : {&QTreeView::clicked, &QTreeView::activated}) {
        connect(table, signal, this, [this](const QModelIndex& index) {
            choose({index.siblingAtColumn(0).data().toString(), {index.row()}});
        });
    }

    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &EventsPanel::recount);
    const auto soon = [this] { m_pause.start(0); };
    connect(&session, &TaskSession::labelsChanged, this, soon);
    connect(&session.runs(), &Runs::shownChanged, this, soon);
    connect(&session.runs(), &Runs::thresholdChanged, this, soon);
}

void EventsPanel::showEvent(QShowEvent*)
{
    recount();
}

EventsPanel::Tally EventsPanel::tallyOf(const Run& run, const Labels& labels,
                                        const SortLabels& sortLabels)
{
    const QList<Event> all = eventsOf(run, labels, sortLabels);
    if (all.isEmpty()) {
        return {};
    }
    // The plots also span the days and folders without a hit, so they are made from all events.
    Tally tally{run, {}, {binsOverTime(all), binsByHour(all), binsByFolder(all, run)}};
    QList<qsizetype> placeAmongHits;
    for (const Event& event : all) {
        placeAmongHits << tally.events.size();
        if (event.hits > 0) {
            tally.events << event;
        }
    }
    for (EventBin& bin : tally.bins | std::views::join) {
        std::ranges::transform(bin.events, bin.events.begin(),
                               [&](qsizetype i) { return placeAmongHits[i]; });
    }
    return tally;
}

void EventsPanel::recount()
{
    if (!isVisible()) {
        return;
    }
    m_job.compute<Tally>(
        m_session->isLarge(),
        [run = m_session->runs().ranking().run, labels = m_session->book().labels(),
         classes = m_session->book().classes()] { return tallyOf(run, labels, classes); },
        [this](Tally tally) {
            m_tally = std::move(tally);
            showTally();
        });
}

void EventsPanel::showTally()
{
    const QStringList titles{tr("Events over time"), tr("By hour of the day"), tr("By folder")};
    m_rows->setEvents(m_tally.run, m_tally.events);
    for (int plot = 0; plot < kPlots; ++plot) {
        ChartData chart{titles[plot],
                        m_tally.events.isEmpty()
                            ? tr("There is no hit yet.")
                            : tr("These images do not say when they were taken."),
                        {},
                        tr("events")};
        for (const EventBin& bin : std::as_const(m_tally.bins.at(plot))) {
            chart.bars << static_cast<double>(bin.events.size());
            chart.barNames << bin.name;
            chart.y.high = std::max(chart.y.high, 1.1 * chart.bars.last());
        }
        chart.x.high = static_cast<double>(chart.bars.size());
        if (const qsizetype undated = m_tally.events.size() - std::llround(std::ranges::fold_left(
                                                                  chart.bars, 0.0, std::plus()));
            undated > 0 && !chart.bars.isEmpty()) {
            chart.xLabel = tr("leaves out %1 without a time").arg(countText(undated));
        }
        m_plots.at(plot)->setData(chart);
    }
}

void EventsPanel::choose(const EventBin& bin)
{
    Items items;
    for (const qsizetype event : bin.events) {
        for (const ImageIndex i : m_tally.events.at(event).images) {
            items << m_tally.run.images.at(i).item;
        }
    }
    if (!items.isEmpty()) {
        Q_EMIT chosen(items, bin.name);
    }
}

} // namespace kindred
