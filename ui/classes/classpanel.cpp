#include "ui/classes/classpanel.h"

#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"
#include "ui/widgets/banner.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kKeyedClasses = 9;
constexpr int kClusterPictureSide = 40;

/// Letters and digits are commands here, not a search.
class RowTable : public QTreeWidget {
public:
    RowTable(const char* name, const QString& title, const QStringList& headings)
    {
        setObjectName(name);
        setAccessibleName(title);
        setHeaderLabels(headings);
        setRootIsDecorated(false);
        setAllColumnsShowFocus(true);
        setFrameShape(NoFrame);
        header()->setStretchLastSection(false);
        header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        header()->setSectionResizeMode(0, QHeaderView::Stretch);
    }

    void keyboardSearch(const QString&) override {}
};

/// Keeps the rows that are there, so that the cursor and the scroll bar stay.
void setRows(QTreeWidget& table, const QList<QStringList>& rows)
{
    while (table.topLevelItemCount() > rows.size()) {
        delete table.topLevelItem(table.topLevelItemCount() - 1);
    }
    for (int row = 0; row < rows.size(); ++row) {
        QTreeWidgetItem* item =
            row < table.topLevelItemCount() ? table.topLevelItem(row) : new QTreeWidgetItem(&table);
        for (int column = 0; column < table.columnCount(); ++column) {
            item->setText(column, rows[row].value(column));
            item->setTextAlignment(column, Qt::AlignVCenter |
                                               (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
        }
        item->setToolTip(0, plainTip(item->text(0)));
    }
}

Items itemsAtIndices(const Run& run, const ImageIndices& images)
{
    Items items;
    std::ranges::transform(images, std::back_inserter(items),
                           [&](ImageIndex i) { return run.images[i].item; });
    return items;
}

/// Those that come nearest to a class are first.
Items itemsWithoutClass(const Run& focused, const SortLabels& labels)
{
    const Ranking ranking = Ranking::of(withoutFocus(focused));
    const ClassDecider decider(ranking.run, labels);
    Items items;
    for (const Rank rank : ranking.items.indices()) {
        if (decider.decide(ranking.items[rank], ranking.images[rank]).classes.isEmpty()) {
            items << ranking.items[rank];
        }
    }
    return items;
}

} // namespace

ClassPanel::ClassPanel(TaskSession& session, Banner& banner)
    : m_session(&session), m_banner(&banner),
      m_classes(new RowTable("classes", tr("Classes"),
                             {tr("Class"), tr("Picks"), tr("Images"), tr("Likely")})),
      m_confused(new RowTable("confused", tr("Classes that are confused"),
                              {tr("Confused"), tr("Images")})),
      m_clusters(
          new RowTable("clusters", tr("Unnamed clusters"), {tr("Might be a class"), tr("Images")})),
      m_overlap(new QCheckBox(tr("An image may have several classes"))),
      m_pictures(2 * kClusterPictureSide, session.project().thumbnails()),
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    m_classes->headerItem()->setToolTip(
        2, plainTip(tr("How many images an export would give this class.")));
    m_classes->headerItem()->setToolTip(
        3, plainTip(tr("How many there likely are in truth. Answers narrow this.")));
    m_confused->headerItem()->setToolTip(0,
                                         plainTip(tr("Unlabeled images that fit both classes.")));
    m_clusters->headerItem()->setToolTip(
        0, plainTip(tr("Images that have no class and are like each other. Select the ones that "
                       "are one thing, and press K to name it.")));
    m_clusters->setIconSize({kClusterPictureSide, kClusterPictureSide});
    m_overlap->setObjectName("overlap");
    m_overlap->setFocusPolicy(Qt::TabFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(m_classes, 4);
    layout->addWidget(m_overlap);
    layout->addWidget(m_confused, 2);
    layout->addWidget(m_clusters, 3);

    const auto onChoice = [this](QTreeWidget* table, const std::function<void(int)>& choose) {
        for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated}) {
            connect(table, signal, this,
                    [choose](const QModelIndex& index) { choose(index.row()); });
        }
    };
    onChoice(m_classes, [this](int row) { chooseClass(row); });
    onChoice(m_confused, [this](int row) { Q_EMIT listChosen(m_tally.confused.value(row)); });
    onChoice(m_clusters, [this](int row) { Q_EMIT listChosen(m_tally.clusters.value(row)); });
    connect(m_overlap, &QCheckBox::clicked, this,
            [this](bool overlap) { m_banner->check(m_session->setOverlap(overlap)); });

    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &ClassPanel::recount);
    const auto soon = [this] { m_pause.start(0); };
    for (const auto signal :
         {&TaskSession::taskChanged, &TaskSession::classesChanged, &TaskSession::labelsChanged}) {
        connect(&session, signal, this, soon);
    }
    connect(&session.runs(), &Runs::shownChanged, this, soon);
    connect(&session.runs(), &Runs::thresholdChanged, this, soon);
    connect(&m_pictures, &Thumbnails::ready, this, &ClassPanel::showClusterPictures);
}

ClassPanel::Tally ClassPanel::tallyOf(const Run& run, const SortLabels& labels)
{
    Tally tally;
    if (!run.isSort()) {
        return tally;
    }
    tally.counts = countClasses(run, labels);
    for (const ClassLabels& one : labels.classes) {
        if (const auto range = rangeOfClass(run, one.name)) {
            tally.ranges.insert(one.name, *range);
        }
    }
    for (const auto& [first, second, images] : closeCallsOf(run, labels)) {
        tally.confused << GalleryModel::List{
            View::Chosen, itemsAtIndices(run, images), {}, tr("%1 or %2").arg(first, second)};
    }
    for (const UnnamedCluster& cluster : run.clusters) {
        tally.clusters << GalleryModel::List{View::Chosen,
                                             itemsAtIndices(run, cluster.members),
                                             {},
                                             tr("Cluster %1").arg(tally.clusters.size() + 1)};
    }
    return tally;
}

void ClassPanel::recount()
{
    if (!m_session->sorts()) {
        m_job.drop();
        m_tally = {};
        return;
    }
    showClasses();
    m_job.compute<Tally>(
        m_session->isLarge(),
        [run = m_session->runs().ranking().run, labels = m_session->book().classes()] {
            return tallyOf(run, labels);
        },
        [this](Tally tally) {
            m_tally = std::move(tally);
            showClasses();
            showLists();
        });
}

void ClassPanel::showClasses()
{
    const SortLabels& labels = m_session->book().classes();
    const auto countOf = [this](const QString& name) {
        return m_tally.counts.isEmpty() ? QString() : countText(m_tally.counts.value(name));
    };
    QList<QStringList> rows;
    for (const auto& [taskId, name, marks] : labels.classes) {
        rows << QStringList{
            rows.size() < kKeyedClasses ? u"%1  %2"_s.arg(QString::number(rows.size() + 1), name)
                                        : name,
            countText(std::ranges::count(marks, Label::Positive, &Mark::label)), countOf(name),
            m_tally.ranges.contains(name) ? describeRange(m_tally.ranges[name]) : QString()};
    }
    if (!rows.isEmpty()) {
        rows << QStringList{
            tr("N  None of these"),
            countText(std::ranges::count(labels.overallMarks(), Label::Negative, &Mark::label)),
            countOf({})};
    }
    setRows(*m_classes, rows);
    if (!m_classes->hasFocus()) {
        m_classes->setCurrentItem(
            m_classes->topLevelItem(static_cast<int>(labels.indexOf(m_session->book().focus()))));
    }
    m_overlap->setChecked(labels.overlap);
}

void ClassPanel::showLists()
{
    QList<QStringList> rows;
    for (const GalleryModel::List& pair : std::as_const(m_tally.confused)) {
        rows << QStringList{pair.title, countText(pair.items.size())};
    }
    setRows(*m_confused, rows);
    m_confused->setVisible(!rows.isEmpty());

    rows.clear();
    const QList<UnnamedCluster>& clusters = m_session->runs().ranking().run.clusters;
    for (const GalleryModel::List& cluster : std::as_const(m_tally.clusters)) {
        rows << QStringList{cluster.title, countText(clusters.value(rows.size()).size)};
    }
    setRows(*m_clusters, rows);
    m_clusters->setVisible(!rows.isEmpty());
    showClusterPictures();
}

void ClassPanel::showClusterPictures()
{
    Items typical;
    for (int row = 0; row < m_clusters->topLevelItemCount() && row < m_tally.clusters.size();
         ++row) {
        typical << m_tally.clusters.at(row).items.value(0);
        const Thumbnails::Picture* picture = m_pictures.find(typical.last());
        m_clusters->topLevelItem(row)->setIcon(
            0, picture == nullptr ? QIcon() : QIcon(QPixmap::fromImage(picture->image)));
    }
    m_pictures.want(typical);
}

void ClassPanel::chooseClass(int row)
{
    const SortLabels labels = m_session->book().classes();
    const Run& run = m_session->runs().ranking().run;
    if (row < labels.classes.size()) {
        m_banner->check(m_session->setFocus(labels.classes[row].taskId));
        Q_EMIT classChosen();
    } else if (run.isSort()) {
        Q_EMIT listChosen({View::Chosen, itemsWithoutClass(run, labels), {}, tr("None of these")});
    }
}

} // namespace kindred
