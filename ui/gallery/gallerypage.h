#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/widgets/banner.h"

class QTabBar;

namespace kindred {

/// The gallery with its tabs above and its threshold below.
class GalleryPage : public QWidget {
    Q_OBJECT

public:
    GalleryPage(Workspace& workspace, Banner& banner);

    GalleryModel& model() { return *m_model; }
    GalleryView& view() { return *m_view; }

    /// Also gives the gallery the keyboard.
    void showView(GalleryModel::View view);
    void showFolder(const QString& folder);

private:
    void refreshTexts();
    /// Starts at the top of whatever `change` makes the model show.
    void restart(const std::function<void()>& change);

    Workspace* m_workspace;
    GalleryModel* m_model;
    GalleryView* m_view;
    QTabBar* m_tabs;
    QLabel* m_hint;
    bool m_filtered = false;
    /// Where to put the cursor once the model has been reset.
    int m_row = 0;
};

} // namespace kindred
