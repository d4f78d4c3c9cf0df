#pragma once

#include "ui/gallery/gallerymodel.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace kindred {

/// Narrows and orders the gallery, and counts what it shows.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    FilterBar(TaskSession& session, const GalleryModel& model);

    /// Empty for all folders.
    void setFolder(const QString& folder);
    /// Lets only these through, and shows their `name`.
    void setChosen(const Items& items, const QString& name);
    /// Lets every image through.
    void clear();
    void toggleRandom();

Q_SIGNALS:
    void chosen(const GalleryModel::Choice& choice);
    /// The folder is cleared too.
    void cleared();
    /// The keyboard should go back to the gallery.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLineEdit* addField(const char* name, const QString& title, const QString& help);
    void nameLabels();
    void apply();
    void recount();

    TaskSession* m_session;
    const GalleryModel* m_model;
    QString m_folder;
    std::shared_ptr<const QSet<ItemId>> m_chosen;
    QString m_chosenName;
    /// Why a field cannot be read. It is then left out of the filter.
    QString m_mistake;
    QTimer m_pause;
    QLineEdit* m_name;
    QComboBox* m_label;
    QLineEdit* m_score;
    QLineEdit* m_date;
    QCheckBox* m_random;
    QCheckBox* m_fold;
    QLabel* m_count;
    QToolButton* m_clear;
};

} // namespace kindred
