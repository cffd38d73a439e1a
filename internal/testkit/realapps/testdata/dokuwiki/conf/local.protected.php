<?php
// The configuration manager cannot change these, which name folders, programs and other hosts.
$conf['savedir'] = getenv('DATA') . '/data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['authtype'] = 'authplain';
$conf['basedir'] = '';
$conf['baseurl'] = '';
$conf['cookiedir'] = '';
$conf['userewrite'] = 0;
$conf['im_convert'] = '';
$conf['phpok'] = 0;
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['sitemap'] = 0;
$conf['fetchsize'] = 0;
$conf['jquerycdn'] = 0;
$conf['proxy']['host'] = '';
