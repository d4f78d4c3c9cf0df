add_library(kindred_ui STATIC
    drift/howpage.cpp
    drift/sharebars.cpp
    exports/applydialog.cpp
    exports/exportdialog.cpp
    exports/exportflow.cpp
    gallery/cellpainter.cpp
    gallery/cells.cpp
    gallery/filterbar.cpp
    gallery/gallerymodel.cpp
    gallery/gallerypage.cpp
    gallery/galleryview.cpp
    gallery/gridview.cpp
    gallery/guidance.cpp
    gallery/inspector.cpp
    gallery/largeview.cpp
    gallery/listing.cpp
    gallery/thresholdbar.cpp
    gallery/views.cpp
    gallery/viewtabs.cpp
    map/mapcolors.cpp
    map/mappanel.cpp
    map/mapview.cpp
    plots/chart.cpp
    plots/figures.cpp
    plots/plotspanel.cpp
    plots/runcharts.cpp
    rounds/roundbar.cpp
    rounds/roundstrip.cpp
    rounds/trail.cpp
    runs/comparepanel.cpp
    runs/forecastbox.cpp
    runs/methodsdialog.cpp
    runs/optionform.cpp
    runs/runlist.cpp
    runs/runpanel.cpp
    samples/auditpanel.cpp
    samples/cutpanel.cpp
    samples/priorpanel.cpp
    shell/conceptbox.cpp
    shell/editmenu.cpp
    shell/importer.cpp
    shell/keylist.cpp
    shell/labeler.cpp
    shell/mainwindow.cpp
    shell/menus.cpp
    shell/projectactions.cpp
    shell/recent.cpp
    shell/runmenu.cpp
    shell/statusstrip.cpp
    shell/viewmenu.cpp
    shell/welcomepage.cpp
    sources/orphansdialog.cpp
    sources/preparationdialog.cpp
    sources/sourcetree.cpp
    widgets/banner.cpp
    widgets/look.cpp
    widgets/pathfield.cpp
    widgets/picturerow.cpp
)
set_target_properties(kindred_ui PROPERTIES AUTOMOC ON)
target_include_directories(kindred_ui PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(kindred_ui PRIVATE QT_NO_KEYWORDS)
target_link_libraries(kindred_ui PUBLIC kindred_core Qt6::Widgets PRIVATE qcustomplot Qt6::Svg)
target_precompile_headers(kindred_ui PRIVATE
    <QAbstractItemView> <QBoxLayout> <QDateTime> <QDir> <QLabel> <QMap> <QPainter> <QThreadPool>
    <QTimer> <expected> <mutex> <stop_token>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons ${resources}/icons/*.svg)
qt_add_resources(kindred_ui icons BASE ${resources} PREFIX / FILES ${icons})
