#pragma once

#include "results/sortresults.h"
#include "session/tasksession.h"
#include "ui/gallery/listing.h"

#include <QAbstractListModel>

namespace kindred {

/// One view of the session's images, a row for each cell. A large pool is listed in the background,
/// and its cells follow a change a moment later.
class GalleryModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Which of a round's changes to show.
    enum class Change : std::uint8_t { ToPositive, ToNegative, Flipped };

    using Choice = GalleryChoice;

    /// The images of a view for which `isList` holds.
    struct List {
        View view = View::All;
        Items items{};
        /// Shown in place of the score.
        QHash<ItemId, QString> tags{};
        /// For `View::Chosen`.
        QString title{};
    };

    /// What is known about one image.
    struct CellFacts {
        ItemId item;
        Label label = Label::None;
        /// Not valid if the run on show did not score it or the view is blind.
        Rank rank{};
        double score = 0;
        bool aboveThreshold = false;
        bool inPool = true;
        QString problem{};
        /// Its nearest reference image, if the run on show knows it.
        ItemId nearest{};
        /// The other images of its cell.
        Items behind{};
        QString tag{};
        /// As in `RunImage`.
        QString group{};
        double pValue = 0;
        Spot peak{};
        /// Those that a person has drawn.
        QList<Box> boxes{};
        /// Those that a detector has found.
        QList<Box> detected{};
        /// In Sort, its classes, and whether a person gave them. A blind view shows no others.
        Decision sorted{};
    };

    explicit GalleryModel(TaskSession& session, QObject* parent = nullptr);

    View view() const { return m_view; }
    /// Not one of the pages.
    void setView(View view);
    const Choice& choice() const { return m_choice; }
    void setChoice(const Choice& choice);
    const List& list() const { return m_list; }
    /// It shows from the next `setView`.
    void setList(List list);
    /// Gives each image of the stack in `row` a cell, in place, or closes the open stack that `row`
    /// is part of. Returns the stack's first row, or `row` if there is none.
    int toggleStack(int row);
    /// The first row and the size of the open stack that `row` is part of, or else `row` and 0.
    std::pair<int, int> openStackAt(int row) const;
    /// Narrows Drift's suggestions to one group, or to none for -1.
    void setGroup(qsizetype group);
    qsizetype group() const { return m_group; }
    Change change() const { return m_change; }
    void setChange(Change change);
    /// `rows` says how many rows from the top must keep their images when a retrain reorders them.
    void setRowsInUse(std::function<int()> rows) { m_rowsInUse = std::move(rows); }

    /// How many images a view would show now.
    qsizetype countOf(View view) const;
    /// Whether cells or counts are being worked out.
    bool isListing() const { return m_job.active(); }
    /// How many of this view's images the filter hides.
    qsizetype hidden() const { return m_hidden; }
    /// Indices of the shown run's images, in any folder.
    ImageIndices changedIn(qsizetype round, Change change) const;
    /// Of a label that is made here.
    Origin origin() const;

    const Cells& cells() const { return m_cells; }
    const Items& items() const { return m_cells.items; }
    CellFacts factsAt(int row) const;
    /// "labeled “fox”" or "sorted as none of these". Empty if nothing has sorted the image.
    QString describeSorted(const CellFacts& cell) const;
    /// For a frame, the seconds and the score of each scored frame of its clip, in order. Empty in
    /// a blind view.
    QList<QPointF> scoresAlongClip(ItemId frame) const;
    /// Null unless maps are on, and the cell has one that it may show.
    const HeatMap* heatMapOf(const CellFacts& cell) const;
    /// Whether a ranking by words alone has taken in more images. The best of those go to the top
    /// at once, since nobody is labeling yet.
    bool fillsIn() const { return m_fillsIn; }
    /// Whether it is a view of Sort that is about all classes.
    bool showsAllClasses() const { return m_session->sorts() && isOfAllClasses(m_view); }
    bool sorts() const { return m_session->sorts(); }
    Task task() const { return m_session->task(); }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void changeChosen();
    /// The cells may hold other images.
    void refilled();
    /// The cut has new questions, from this row on.
    void asked(int row);
    /// `countOf` may have changed.
    void recounted();

private:
    /// Each includes those before it.
    enum class Refill : std::uint8_t { Nothing, Counts, Below, Whole };

    Listing listing() const;
    /// Whether the scores decide which images the choice shows, or their order.
    bool followsScores() const;
    /// Of a view that `Listing` does not cover.
    Items ownImages() const;
    /// Adds the cut's next questions, once the model has learned from the answers to the last.
    void askMore();
    void refill(Refill what);
    /// Lists and counts what `m_wanted` says: at once, or for a large pool on a worker.
    void listWanted();
    /// Drops what is being listed for the old view or choice.
    void startOver();
    void take(Listed listed);
    /// Without a reset, so that the cursor, the selection and the scroll bar stay.
    void replaceInPlace(Cells cells);
    void followPool();
    void followLabels();
    void followRun();
    void redraw();

    TaskSession* m_session;
    View m_view = View::All;
    Choice m_choice;
    List m_list;
    Change m_change = Change::ToPositive;
    qsizetype m_group = -1;
    /// Those of the run that was last followed.
    QString m_words;
    bool m_fillsIn = false;
    std::function<int()> m_rowsInUse = [] { return 0; };
    Cells m_cells;
    /// The images of each stack that was opened.
    QList<Items> m_opened;
    /// The cut's questions since the view was entered.
    Items m_asked;
    int m_rows = 0;
    qsizetype m_hidden = 0;
    QStringList m_roots;
    LatestJob m_job;
    /// What the next job is to do.
    Refill m_wanted = Refill::Nothing;
    /// How far ahead of a person who is scrolling it must keep the cells.
    int m_leeway = 0;
    /// Of the views whose tabs show a count that takes a pass over the pool.
    QMap<View, qsizetype> m_counts;
};

} // namespace kindred
