#include "ui/gallery/gallerymodel.h"

#include "base/words.h"
#include "results/priorsample.h"
#include "session/queues.h"
#include "ui/charts/look.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSampleAhead = 200;

/// So many more cells stay in place, for the cursor to move on to while the rest are listed.
constexpr int kLeeway = 16;

struct Refilled {
    std::optional<Listed> listed;
    QMap<View, qsizetype> counts;
};

} // namespace

GalleryModel::GalleryModel(TaskSession& session, QObject* parent)
    : QAbstractListModel(parent), m_session(&session),
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    const Runs* runs = &session.runs();
    const Explorer* explorer = &session.project().explorer();
    connect(&session, &TaskSession::taskChanged, this, [this] {
        m_list = {};
        m_asked.clear();
        m_counts.clear();
    });
    connect(&session, &TaskSession::classesChanged, this, [this] { m_asked.clear(); });
    connect(&session, &TaskSession::detectionsChanged, this, &GalleryModel::redraw);
    connect(&session, &TaskSession::labelsChanged, this, &GalleryModel::followLabels);
    connect(&session.project().pool(), &Pool::changed, this, &GalleryModel::followPool);
    connect(&session.project().pool(), &Pool::skippedChanged, this, &GalleryModel::redraw);
    connect(&session.auditor(), &Auditor::changed, this, [this] {
        refill(m_view == View::Audit || isQueue(m_view) ? Refill::Whole : Refill::Counts);
    });
    connect(explorer, &Explorer::catalogChanged, this, [this] { refill(Refill::Below); });
    connect(explorer, &Explorer::datesChanged, this, [this] { refill(Refill::Whole); });
    connect(&session.heatMaps(), &HeatMaps::changed, this, &GalleryModel::redraw);
    connect(runs, &Runs::shownChanged, this, &GalleryModel::followRun);
    connect(&session.runs(), &Runs::staleChanged, this, &GalleryModel::askMore);
    connect(runs, &Runs::roundChanged, this,
            [this] { m_view == View::Round ? refill(Refill::Whole) : redraw(); });
    connect(runs, &Runs::thresholdChanged, this, [this] {
        const bool cut = m_view != View::Suggested || m_session->task() == Task::Drift;
        refill(isQueue(m_view) && cut ? Refill::Whole : Refill::Counts);
    });
}

void GalleryModel::followPool()
{
    // A queue is of a run's images, so it does not grow with a scan.
    const QStringList roots = m_session->project().pool().roots();
    refill(std::exchange(m_roots, roots) == roots && isQueue(m_view) && !m_choice.filter.date
               ? Refill::Counts
               : Refill::Whole);
}

void GalleryModel::followLabels()
{
    if (m_view == View::Prior) {
        refill(Refill::Below);
    } else if (m_view == View::Positives || m_view == View::Reference || m_choice.filter.label) {
        refill(Refill::Whole);
    } else {
        // A suggestion that was just labeled stays, so that nothing moves under the cursor.
        // The rest of a stack whose top was labeled is listed again further down.
        refill(m_cells.behind.isEmpty() ? Refill::Counts : Refill::Below);
    }
}

void GalleryModel::followRun()
{
    const Run* run = m_session->runs().shown();
    // Other words ask another question, so nothing keeps its place.
    const bool reworded =
        run != nullptr && std::exchange(m_words, run->settings.words) != run->settings.words;
    m_fillsIn = run != nullptr && !reworded && run->pickCount == 0 && run->marks.isEmpty();
    if (showsAllClasses() && m_view != View::Ask) {
        refill(Refill::Counts);
    } else if (run == nullptr || run->id != 0 || reworded || m_fillsIn) {
        setGroup(-1);
    } else {
        refill(isQueue(m_view) || followsScores() ? Refill::Below : Refill::Counts);
    }
    askMore();
}

void GalleryModel::askMore()
{
    const Run* run = m_session->runs().shown();
    const LabelBook& book = m_session->book();
    const auto answered = [&](const ItemId item) { return book.labels().contains(item); };
    if (m_view != View::Cut || run == nullptr || !run->cut() || run->cut()->settled() ||
        m_session->runs().stale() || !std::ranges::all_of(m_asked, answered)) {
        return;
    }
    const auto first = static_cast<int>(m_asked.size());
    m_asked << cutQuestions(m_session->runs().ranking(), book.labels());
    refill(Refill::Whole);
    Q_EMIT asked(first);
}

int GalleryModel::toggleStack(int row)
{
    const ItemId item = items().value(row);
    if (m_cells.behind.contains(item)) {
        m_opened.prepend(m_cells.imagesIn(row, 1));
        m_job.drop();
        take({m_cells.opened(row), m_hidden, true});
        return row;
    }
    const auto [first, count] = openStackAt(row);
    if (count > 0) {
        m_job.drop();
        take({m_cells.closed(first, count), m_hidden, true});
    }
    return first;
}

std::pair<int, int> GalleryModel::openStackAt(int row) const
{
    for (const Items& stack : m_opened) {
        const qsizetype place = stack.indexOf(items().value(row));
        if (place >= 0 && place <= row && items().mid(row - place, stack.size()) == stack) {
            return {row - place, stack.size()};
        }
    }
    return {row, 0};
}

void GalleryModel::setList(List list)
{
    m_list = std::move(list);
}

Listing GalleryModel::listing() const
{
    GallerySnapshot snapshot = m_session->snapshot();
    if (showsAllClasses()) {
        snapshot.labels = labelsOf(snapshot.classes.overallMarks());
    }
    return {snapshot, m_choice, m_group};
}

void GalleryModel::setView(View view)
{
    const bool changed = std::exchange(m_view, view) != view;
    if (changed && m_session->isLarge() && Listing::covers(view)) {
        // A key must not label another view's images as this one's.
        take({});
    }
    m_opened.clear();
    if (changed) {
        m_asked.clear();
    }
    setGroup(-1);
    askMore();
}

void GalleryModel::setChoice(const Choice& choice)
{
    m_choice = choice;
    startOver();
}

void GalleryModel::setGroup(qsizetype group)
{
    m_group = group;
    startOver();
}

void GalleryModel::startOver()
{
    m_job.drop();
    refill(Refill::Whole);
}

void GalleryModel::setChange(Change change)
{
    m_change = change;
    startOver();
    Q_EMIT changeChosen();
}

ImageIndices GalleryModel::changedIn(qsizetype round, Change change) const
{
    if (!m_session->runs().hasRounds()) {
        return {};
    }
    const History& history = m_session->runs().shown()->history;
    return change == Change::Flipped
               ? history.flipped(round)
               : history.added(round,
                               change == Change::ToPositive ? Label::Positive : Label::Negative);
}

bool GalleryModel::followsScores() const
{
    return m_choice.filter.score || m_choice.order == Order::HighScore ||
           m_choice.order == Order::LowScore;
}

Origin GalleryModel::origin() const
{
    if (m_view == View::All && followsScores()) {
        return Origin::Review;
    }
    return m_view == View::All && m_choice.order == Order::Random ? Origin::Random
                                                                  : factsOf(m_view).origin;
}

Items GalleryModel::ownImages() const
{
    const auto catalog = m_session->project().explorer().wholeCatalog();
    Items items;
    switch (m_view) {
    case View::Positives:
        return m_session->book().picks();
    case View::Cut:
        return m_asked;
    case View::Prior:
        return catalog ? sampleImages(catalog->randomOrder, m_session->book().marks(), kSampleAhead)
                       : items;
    case View::Audit:
        return m_session->auditor().checks();
    case View::Round:
        for (const ImageIndex i : changedIn(m_session->runs().round(), m_change)) {
            items << m_session->runs().shown()->images[i].item;
        }
        return items;
    default:
        return m_view == m_list.view ? m_list.items : items;
    }
}

qsizetype GalleryModel::countOf(View view) const
{
    if (view == m_view && m_rows > 0) {
        return m_cells.imageCount();
    }
    if (view == View::All && m_choice.filter == Filter()) {
        return m_session->project().pool().imageCount();
    }
    // The positives are those of the class in focus, whichever view is on show.
    return Listing::covers(view) ? m_counts.value(view)
                                 : Listing{m_session->snapshot(), m_choice, m_group}.countOf(view);
}

void GalleryModel::refill(Refill what)
{
    if ((m_choice.filter.date || m_choice.order == Order::Time) && what != Refill::Counts) {
        m_session->project().explorer().wantDates();
    }
    if (what == Refill::Counts) {
        redraw();
    }
    m_wanted = std::max(m_wanted, what);
    listWanted();
    Q_EMIT recounted();
}

void GalleryModel::listWanted()
{
    const bool covered = Listing::covers(m_view);
    const bool slow = m_session->isLarge() && (covered || m_wanted == Refill::Counts);
    // Changes that come while a worker is listing wait for it, or it would never finish.
    if (m_wanted == Refill::Nothing || (slow && m_job.active())) {
        return;
    }
    const Refill what = std::exchange(m_wanted, Refill::Nothing);
    QList<View> counted;
    if (m_session->task() == Task::Drift) {
        counted = {View::Reference, View::Suggested};
    }
    if (m_choice.filter != Filter()) {
        counted << View::All;
    }
    if (what == Refill::Counts && counted.isEmpty()) {
        return;
    }
    const int leeway = slow ? std::exchange(m_leeway, 0) + kLeeway : 0;
    const int staying = what == Refill::Below ? m_rowsInUse() + leeway : 0;
    m_job.compute<Refilled>(
        slow,
        [now = listing(), view = m_view,
         own = covered || what == Refill::Counts ? Items() : ownImages(), old = m_cells, covered,
         what, staying, counted] {
            Refilled done;
            if (what != Refill::Counts) {
                done.listed = now.cellsOf(view, covered ? now.imagesOf(view) : own, old, staying);
            }
            for (const View other : counted) {
                done.counts[other] = now.countOf(other);
            }
            return done;
        },
        [this, staying, before = m_rowsInUse()](Refilled done) {
            m_counts = done.counts;
            if (staying > 0 && m_rowsInUse() > staying) {
                m_wanted = std::max(m_wanted, Refill::Below);
                m_leeway = 2 * (m_rowsInUse() - before);
            } else if (done.listed) {
                take(std::move(*done.listed));
            }
            listWanted();
            Q_EMIT recounted();
        });
}

void GalleryModel::take(Listed listed)
{
    m_hidden = listed.hidden;
    if (listed.keepsPlaces) {
        replaceInPlace(std::move(listed.cells));
    } else {
        beginResetModel();
        m_cells = std::move(listed.cells);
        m_rows = static_cast<int>(items().size());
        endResetModel();
    }
    Q_EMIT refilled();
}

void GalleryModel::replaceInPlace(Cells cells)
{
    const auto rows = static_cast<int>(cells.items.size());
    if (rows < m_rows) {
        beginRemoveRows({}, rows, m_rows - 1);
        m_rows = rows;
        endRemoveRows();
    }
    m_cells = std::move(cells);
    if (rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    }
    redraw();
}

void GalleryModel::redraw()
{
    if (!items().isEmpty()) {
        Q_EMIT dataChanged(index(0), index(rowCount() - 1), {Qt::AccessibleTextRole});
    }
}

int GalleryModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_rows;
}

} // namespace kindred
