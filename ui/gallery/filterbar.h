#pragma once

#include "ui/gallery/gallerymodel.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace kindred {

/// Narrows and orders the gallery, and counts what it shows. It is the row of fields, which is
/// hidden until it is opened.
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
    /// Shows the fields, and gives them the keyboard.
    void open();
    /// The count, the order and the button that opens the fields. They stay in sight.
    QWidget* controls() const { return m_controls; }
    /// A view that takes no filter has neither the fields nor the controls.
    void setAvailable(bool available);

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
    void makeControls();
    void clearFields();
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
    QComboBox* m_order;
    QCheckBox* m_fold;
    QLabel* m_count;
    QToolButton* m_clear;
    QToolButton* m_opener;
    QWidget* m_controls;
};

} // namespace kindred
