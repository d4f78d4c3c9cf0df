#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

#include <QUndoGroup>
#include <QUndoStack>

namespace kindred {

/// Labels images in steps that can be undone without limit. Each question has its own.
class Labeler : public QObject {
    Q_OBJECT

public:
    Labeler(TaskSession& session, GalleryView& gallery, Banner& banner, QObject* parent);

    /// Labels the gallery's selection. If `moveOn`, the cursor then goes to the next image.
    void labelSelection(Label label, bool moveOn);
    /// Both are for Sort, and move on. `k` is an index into its classes.
    void giveClass(qsizetype k);
    void giveNoClass();
    /// What `label` does belongs to the same step. It is called unless the classes cannot be added.
    bool addClasses(const QStringList& names, const std::function<void()>& label);
    /// Removes the class in focus.
    bool removeClass();
    /// Makes negatives of the unlabeled images from the top down to the cursor, and moves on. Those
    /// that a jump has passed over unseen are left alone.
    void rejectUpToCursor();
    /// Makes files, which may lie outside the pool, picks or part of the reference.
    void addExamples(const Items& items);
    /// A wanted box makes its image a pick. Any other gives an unlabeled image a veto, which claims
    /// nothing about the rest of it.
    void addBox(ItemId item, const Box& box);
    /// The label stays.
    void clearBoxes(ItemId item);
    /// Takes up the labels and settings of the run on show.
    void returnToShownRun();
    /// One step, of those of `marks` that change a label or its boxes. False if it could not be
    /// written.
    bool apply(const Marks& marks, const QString& what);
    /// The same for several classes.
    bool applyToTasks(const QMap<TaskId, Marks>& changes, const QString& what);

    QUndoGroup& history() { return m_history; }

private:
    bool label(const Items& items, const Mark& mark);
    bool labelForFocus(const Items& items, Mark mark);
    /// Where a view is about all classes: Positive agrees with the class that an image has been
    /// given, and Negative is none of these.
    bool labelForAllClasses(const Items& items, const Mark& mark);
    /// Calls `act` with the selection, and moves on if it succeeds.
    void labelAndMoveOn(const std::function<bool(const Items&)>& act, bool moveOn);
    /// The class that an image has been given, by a person or by the run on show, or -1.
    qsizetype classOf(ItemId item) const;
    bool changeClasses(const QString& what, const QList<TaskId>& before,
                       const QList<TaskId>& after);
    bool write(const QMap<TaskId, Marks>& changes, bool undoing);

    TaskSession* m_session;
    GalleryView* m_gallery;
    Banner* m_banner;
    QUndoGroup m_history;
    std::map<TaskId, QUndoStack> m_steps;
    bool m_written = false;
};

} // namespace kindred
